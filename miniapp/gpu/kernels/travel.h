// What the host and the kernels that send data to other ranks must agree on. It is C, and the host
// includes it too.

enum {
  // Threads in a group of the kernels that call `reserve`.
  reserve_group = 64,
  // The side of the square that one group transposes.
  transpose_tile = 8,
  census_bins = 32
};

// All that a rank knows of an atom. This is also how one migrates.
typedef struct {
  float position[3];
  float velocity[3];
  unsigned id[2];
  int exclusion_key;
  short kind;
  unsigned char role;
  unsigned char zone;  // The bits of a ghost's.
} AtomRecord;

// A new ghost, on its way.
typedef struct {
  float position[3];
  int exclusion_key;
  short kind;
  short zone;
} GhostRecord;

typedef struct {
  float along[3];
} Shift;

// An atom beyond `lower` or `upper` is out of reach of one migration.
typedef struct {
  Period period;
  float lower[3];
  float upper[3];
  float speed2;
} MotionLimits;

// The atoms that the domain below needs lie within the reach of `wall`, along `axis`, and of the
// box that `extent` spans around the centre, along the axes before it.
typedef struct {
  int axis;
  float wall;
  float extent[3];
  float reach2;
} HaloReach;

enum { way_down, way_up, way_stay, ways };

typedef struct {
  int chosen[ways];
  int waters_gained;
  int has_blown_up;
  int is_past_a_domain;
} TravelCounts;

// A block of molecules that have bonded terms. Places count the atoms of one molecule of each.
typedef struct {
  int first_key;
  int keys;
  int keys_per_molecule;
  int first_place;
} BondedBlock;

typedef struct {
  int arity;
  int bits;           // Of the hash table's size.
  float farthest[3];  // Two atoms further apart are not in the images that a term joins.
} TermSearch;

// `total` planes of the grid in `parts` nearly equal shares, of which this rank has number `own`.
typedef struct {
  int total;
  int parts;
  int own;
} Shares;

// Runs of grid points: where the first starts, and how far apart they start.
typedef struct {
  int first;
  int stride;
} Runs;

// A transpose makes the axis `joined` whole and shares out `cut`; `third` is the rank's length of
// the remaining one. The strides are those of the waves before it.
typedef struct {
  Shares joined;
  Shares cut;
  int third;
  int joined_stride;
  int cut_stride;
  int third_stride;
} TransposeShape;

// A rank's part of the transformed grid, which has all of x.
typedef struct {
  int first_y;
  int count_y;
  int first_z;
  int count_z;
} WaveBlock;
