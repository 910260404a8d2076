/// A cluster's side of its tiles. Positions are measured from its first atom, whose separations
/// from the partners then cost nothing more.
#if defined(MDPERF_CLUSTER_LANES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_CLUSTER_LANES_HPP
#undef MDPERF_CLUSTER_LANES_HPP
#else
#define MDPERF_CLUSTER_LANES_HPP
#endif

#include "miniapp/cpu/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

/// The first atom's position, and the others' offsets from it.
template <class Real>
struct ClusterShape {
  Quad<Real> atoms[cluster_size];

  /// `shift` is where the partners' image of the box lies.
  HWY_INLINE ClusterShape(const Quad<Real>* positions, const Quad<Real>& shift) {
    const hn::CappedTag<Real, 4> d;
    for (std::size_t c = 0; c < 4; c += hn::Lanes(d)) {
      const auto first = hn::LoadU(d, &positions[0][c]);
      hn::StoreU(hn::Sub(first, hn::LoadU(d, &shift[c])), d, &atoms[0][c]);
      for (int i = 1; i < cluster_size; ++i) {
        hn::StoreU(hn::Sub(hn::LoadU(d, &positions[i][c]), first), d, &atoms[i][c]);
      }
    }
    // A broadcast from memory is only a load. Left in registers, each would take two shuffles.
    asm("" : "+m"(atoms));
  }
};

template <class Real>
class ClusterLanes {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};

 public:
  HWY_INLINE explicit ClusterLanes(const ClusterShape<Real>& shape) {
    for (int i = 0; i < cluster_size; ++i) {
      for (int c = 0; c < 3; ++c) atoms_[i][c] = hn::Set(d, shape.atoms[i][c]);
    }
  }

  /// Measures positions from the first atom, as the other calls take them.
  HWY_INLINE void centre(Vector* partners) const {
    for (int c = 0; c < 3; ++c) partners[c] = hn::Sub(partners[c], atoms_[0][c]);
  }

  /// From atom `i` to the partners, along axis `c`.
  [[nodiscard]] HWY_INLINE Vector separation(Vector partners, int i, int c) const {
    return i == 0 ? partners : hn::Sub(partners, atoms_[i][c]);
  }

  HWY_INLINE Vector squared_distance(const Vector* partners, int i) const {
    const Vector x = separation(partners[0], i, 0);
    const Vector y = separation(partners[1], i, 1);
    const Vector z = separation(partners[2], i, 2);
    return hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)));
  }

  /// The bits of the lanes that are within the cut-off of any of the atoms.
  HWY_INLINE unsigned near(const Vector* partners, Vector cutoff2) const {
    const Vector nearest =
        hn::Min(hn::Min(squared_distance(partners, 0), squared_distance(partners, 1)),
                hn::Min(squared_distance(partners, 2), squared_distance(partners, 3)));
    return T::bits_of(d, hn::Lt(nearest, cutoff2));
  }

 private:
  Vector atoms_[cluster_size][3];
};

/// Puts the partners of a list's entries in their periodic image.
template <class Real>
class Images {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};

 public:
  /// For an entry that wraps: a partner on the far side of the box moves over to the cluster's.
  class Wrapping {
   public:
    HWY_INLINE Wrapping(const Quad<Real>& periods, const Quad<Real>& cluster) {
      const hn::CappedTag<Real, 4> four;
      for (std::size_t c = 0; c < 4; c += hn::Lanes(four)) {
        const auto x = hn::LoadU(four, &cluster[c]);
        const auto shift = hn::CopySignToAbs(hn::LoadU(four, &periods[c]), x);
        hn::StoreU(hn::NegMulAdd(hn::Set(four, 0.5), shift, x), four, &opposite_[c]);
        hn::StoreU(hn::Max(shift, hn::Zero(four)), four, &if_below_[c]);
        hn::StoreU(hn::Min(shift, hn::Zero(four)), four, &if_above_[c]);
      }
      asm("" : "+m"(*this));
    }

    HWY_INLINE void apply(Vector* partners) const {
      for (int c = 0; c < 3; ++c) {
        const auto is_below = hn::Lt(partners[c], hn::Set(d, opposite_[c]));
        partners[c] = hn::Add(partners[c], hn::IfThenElse(is_below, hn::Set(d, if_below_[c]),
                                                          hn::Set(d, if_above_[c])));
      }
    }

   private:
    Quad<Real> opposite_;  ///< Half a period from the cluster.
    Quad<Real> if_below_;
    Quad<Real> if_above_;
  };

  explicit Images(const Vec3& periods) {
    for (int n = 0; n < 27; ++n) {
      const Grid image{n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1};
      for (int c = 0; c < 3; ++c) shifts_[n][c] = static_cast<Real>(image[c] * periods[c]);
    }
  }

  HWY_INLINE ClusterShape<Real> shape(const Quad<Real>* cluster, const Image& image) const {
    return {cluster, shifts_[9 * image[0] + 3 * image[1] + image[2] + 13]};
  }

  HWY_INLINE Wrapping wrapping(const Quad<Real>* cluster) const {
    return {shifts_.back(), *cluster};
  }

 private:
  std::array<Quad<Real>, 27> shifts_{};
};

/// Calls `visit(tile, partners)` for `tiles` tiles from `first`, with the partners' quads in their
/// right image and centred on the cluster.
template <class Real>
HWY_INLINE void for_each_tile(const Quad<Real>* positions, const Images<Real>& images,
                              const ListEntry& entry, const ClusterLanes<Real>& cluster,
                              const Partner* first, int tiles, const auto& visit) {
  using T = Tile<Real>;
  const auto walk = [&](const auto&... wrapping) HWY_ATTR __attribute__((always_inline)) {
    std::ptrdiff_t tile = 0;
    do {
      typename T::Vector partners[4];
      T::gather(positions, first + tile * T::lanes, partners);
      (wrapping.apply(partners), ...);
      cluster.centre(partners);
      visit(tile, partners);
    } while (++tile < tiles);
  };
  entry.wraps ? walk(images.wrapping(positions + entry.first_slot())) : walk();
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
