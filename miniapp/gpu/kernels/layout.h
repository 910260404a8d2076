// What the host and the kernels must agree on. It is C, and the host includes it too.
//
// Atoms are sorted into slots. 64 slots make a supercluster, a rough cube that one warp works on.
// It divides into sixteen j-clusters of 4 slots, and also into i-clusters. A tile is the pairs of
// one of each, a pair to a lane (Páll and Hess, Comput. Phys. Commun. 184, 2641, 2013). So a warp
// of 32 has eight i-clusters of 8, and a warp of 64 has four of 16. A slot with no atom has the
// position NaN, so every test of its distance fails.

enum {
  super_size = 64,
  j_size = 4,
  j_clusters = super_size / j_size,
  // Sums are spread over this many places, so that single precision is enough for each.
  tally_buckets = 1024,
  polynomial_terms = 12,
  excluded_keys = 3
};

// The host learns the width from the device, and has these in its struct Tiling.
#ifdef WARP_WIDTH
enum {
  warp_size = WARP_WIDTH,
  i_size = warp_size / j_size,
  i_clusters = super_size / i_size,
  // List entries that a warp fetches at once, one atom to a lane.
  batch_size = warp_size / j_size
};
#endif

enum { role_free, role_oxygen, role_hydrogen };

typedef struct {
  int atom;  // -1 in an empty slot.
  int exclusion_key;
  int kind;
  short role;  // Ghosts are free, and never move.
  short zone;  // In the array of ZoneGrid.
} Tag;

// Both are 0 along a dimension that is split between ranks.
typedef struct {
  float size[3];
  float inverse[3];
} Period;

// A zone is cut into columns along z, and each column into bins. What lies outside belongs to the
// nearest.
typedef struct {
  float lower[3];
  float per_length[3];
  int columns_x;
  int columns_y;
  int first_column;
  int bits;  // Two zones interact if they share none.
} ZoneGrid;

typedef struct {
  Period period;
  int zones;
  int columns;
  int own_columns;  // Those of the ghosts come after them.
  int z_bins;       // In each column.
} SortGrid;

// A j-cluster in one periodic image, and the i-clusters of a supercluster that it meets.
typedef struct {
  int cluster;
  unsigned bits;
} Entry;

enum {
  entry_tiles = 0xff,
  entry_image_shift = 8,         // Two bits a dimension: box lengths, plus one.
  entry_in_own_super = 1 << 14,  // Only pairs whose j-slot is the later one count.
  entry_has_exclusions = 1 << 15
};

typedef struct {
  unsigned entries;
  unsigned tiles;
} ListSize;

enum { list_candidates, list_outer, list_pruned, list_stages };

typedef struct {
  int longest;  // Of the lists of candidates, whether or not it fitted.
  unsigned boxes_tested;
  ListSize sizes[list_stages];
} SearchCounts;

// Of a table of cubic pieces.
typedef struct {
  float per_length;
  int first;
  int count;
} SplineRange;

typedef struct {
  Period period;
  float cutoff2;
  float beta;
  float to_polynomial;  // 2 / cutoff2
  float screening[polynomial_terms];
  float coulomb_shift;
  float inverse6_shift;
  SplineRange density;
  SplineRange pair_times_r;
  SplineRange embedding;
} PairConstants;

typedef struct {
  int atoms[4];
  int parameters;
} BondedTerm;

typedef struct {
  int points[3];
  float per_length[3];
  float origin[3];      // In grid spacings.
  float virial_factor;  // 2 pi^2 / beta^2
} MeshConstants;

typedef struct {
  Period period;
  float kick;
  float timestep;
  float per_timestep;
  float velocity_scale;
  int has_water;
  float oxygen_mass;
  float hydrogen_mass;
  float oh_length;
  float hh_length;
} MotionConstants;

// Which of an atom's four numbers a copy takes, and whether it adds them at the other end.
typedef struct {
  int first;
  int width;
  int adds;
  float shift[3];
} Components;
