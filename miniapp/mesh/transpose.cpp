// The dimension that becomes whole is made the slowest in memory. The pieces then arrive where they
// belong, one after another, and only the sender has to pack.
#include "miniapp/mesh/transpose.hpp"

#include <algorithm>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md {
namespace {

const RegionLabel& transpose_label() {
  static const RegionLabel label("PME transpose", Phase::pme_comm);
  return label;
}

}  // namespace

template <class Real>
Transpose<Real>::Transpose(const Communicator& ranks, const Partition& partition, int d,
                           const Waves<Real>& before, int threads)
    : line_(ranks, partition.place[1 - d]),
      d_(d),
      threads_(threads),
      before_(before),
      after_(before) {
  const int parts = line_.size();
  if (parts == 1) return;
  const int cut = d + 1;
  const int unit = cut == 2 ? wave_group : 1;
  for (int part = 0; part < parts; ++part) {
    const auto [first, count] = share_of(before.range[cut].count / unit, parts, part);
    Waves<Real>& piece = pieces_.emplace_back(before);
    piece.range[cut] = {unit * first, unit * count};
    piece.data = cut == 2 ? before.data + piece.range[cut].first : before.row(0, first);
    packed_starts_.push_back(packed_starts_.back() + piece.size());
  }
  after_.range = pieces_[line_.rank()].range;
  after_.range[d] = {0, partition.points[d]};
  after_.stride[1 - d] = after_.range[2].count;
  after_.stride[d] = after_.range[1 - d].count * after_.range[2].count;
  for (int part = 0; part < parts; ++part) {
    const int count = share_of(partition.points[d], parts, part).count;
    after_starts_.push_back(after_starts_.back() + count * after_.stride[d]);
  }
  packed_.resize(before.size());
  storage_.resize(after_.size());
  after_.data = storage_.data();
}

template <class Real>
void Transpose<Real>::copy_pieces(bool packs) {
#pragma omp parallel num_threads(threads_)
  for (std::size_t part = 0; part < pieces_.size(); ++part) {
    const Waves<Real>& piece = pieces_[part];
    const int slow = piece.range[d_].count;
    const int middle = piece.range[1 - d_].count;
    const int length = piece.range[2].count;
#pragma omp for schedule(static) collapse(2) nowait
    for (int a = 0; a < slow; ++a) {
      for (int b = 0; b < middle; ++b) {
        std::complex<Real>* const row = d_ == 0 ? piece.row(a, b) : piece.row(b, a);
        std::complex<Real>* const slot =
            packed_.data() + packed_starts_[part] + (a * middle + b) * length;
        std::copy_n(packs ? row : slot, length, packs ? slot : row);
      }
    }
  }
}

template <class Real>
void Transpose<Real>::forward() {
  if (line_.size() == 1) return;
  Region region(transpose_label());
  copy_pieces(true);
  line_.all_to_all(packed_.data(), packed_starts_, storage_.data(), after_starts_);
  region.count(streaming(packed_.size(), 0, 2 * sizeof(packed_[0])));
}

template <class Real>
void Transpose<Real>::backward() {
  if (line_.size() == 1) return;
  Region region(transpose_label());
  line_.all_to_all(storage_.data(), after_starts_, packed_.data(), packed_starts_);
  copy_pieces(false);
  region.count(streaming(packed_.size(), 0, 2 * sizeof(packed_[0])));
}

template <class Real>
double Transpose<Real>::resident_bytes() const {
  return bytes_in(packed_, storage_);
}

template class Transpose<float>;
template class Transpose<double>;

}  // namespace mdperf::md
