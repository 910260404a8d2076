/// How the halo exchange reaches a back end's atoms, wherever those are kept.
#pragma once

#include <cstddef>
#include <span>

#include "core/geometry.hpp"

namespace mdperf::md {

/// Positions and embedding slopes go from an atom to its ghosts. Forces and densities go back, and
/// are added. A message holds three numbers for each atom, or one, in the back end's precision.
enum class Field { position, force, density, embedding_slope };

constexpr int numbers_per_atom(Field field) {
  return field == Field::position || field == Field::force ? 3 : 1;
}

constexpr bool is_added(Field field) { return field == Field::force || field == Field::density; }

/// The atoms of one message. Until the next search, one `index` always means the same atoms.
struct Parcel {
  int index = 0;               ///< Small, and counted from 0.
  std::span<const int> atoms;  ///< Empty if the back end has chosen them itself.
};

/// The buffers are the back end's, and hold until its next call of the same function. They are in a
/// device's memory only if the MPI can reach that.
class HaloData {
 public:
  /// Ready to be sent. `shift` is added to positions.
  virtual std::span<const std::byte> pack(Field field, const Parcel& parcel, const Vec3& shift) = 0;
  virtual std::span<std::byte> landing(Field field, const Parcel& parcel) = 0;
  /// Takes in what has landed.
  virtual void unpack(Field field, const Parcel& parcel) = 0;

  /// If so, `work_ahead` is called while each pulse of positions or slopes travels.
  [[nodiscard]] virtual bool works_ahead() const { return false; }
  /// Does the next of `Domain::pulse_count` parts of the work that needs no ghost.
  virtual void work_ahead(Field /*field*/) {}

 protected:
  ~HaloData() = default;
};

}  // namespace mdperf::md
