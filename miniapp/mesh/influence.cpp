// E = 1 / (2 pi V) times the sum over m != 0 of exp(-(pi m / beta)^2) / m^2 |S(m)|^2. Scaling the
// box by s divides m by s, so each term adds 1 - 2 (pi m / beta)^2 times itself to the virial.
#include "miniapp/mesh/influence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "miniapp/mesh/column_fft.hpp"
#include "miniapp/mesh/counted.hpp"
#include "miniapp/mesh/ewald.hpp"

namespace mdperf::md {

template <class Real>
Influence<Real>::Influence(const Waves<Real>& waves, const Vec3& box, const Ewald& ewald,
                           int threads)
    : waves_(waves), threads_(threads), factors_(waves.size()) {
  using std::numbers::pi;
  std::array<std::vector<double>, 3> damping;
  for (int d = 0; d < 3; ++d) {
    const int points = ewald.grid[d];
    const std::vector<double> moduli = spline_moduli(points, ewald.order);
    for (int i = waves.range[d].first; i < waves.range[d].first + waves.range[d].count; ++i) {
      const int wave = d == 2 ? i : wave_at(i, points);
      const double root = pi * std::min(wave, points - wave) / (box[d] * ewald.beta);
      const bool is_padding = d == 2 && i > points / 2;
      exponents_[d].push_back(root * root);
      damping[d].push_back(is_padding ? 0 : std::exp(-root * root) / moduli[wave]);
      if (d == 2) shares_.push_back(i == 0 || 2 * i == points ? 0.5 : 1);
    }
  }
  const double scale = pi / (volume(box) * ewald.beta * ewald.beta);
  // Weaker waves change no digit, and would feed the FFT subnormal numbers, which are slow.
  const double negligible = std::pow(std::numeric_limits<Real>::epsilon(), 2);
  for (int x = 0; x < waves.range[0].count; ++x) {
    for (int y = 0; y < waves.range[1].count; ++y) {
      for (int z = 0; z < waves.range[2].count; ++z) {
        const double exponent = exponents_[0][x] + exponents_[1][y] + exponents_[2][z];
        const double damped = damping[0][x] * damping[1][y] * damping[2][z];
        if (exponent == 0 || damped < negligible) continue;
        factors_[row_start(x, y) + z] = static_cast<Real>(scale * damped / exponent);
      }
    }
  }
}

template <class Real>
ForceSums Influence<Real>::sum_row(int x, int y) const {
  const std::complex<Real>* const row = waves_.row(x, y);
  const Real* const factors = factors_.data() + row_start(x, y);
  const double across = exponents_[0][x] + exponents_[1][y];
  double energy = 0;
  double moment = 0;
#pragma omp simd reduction(+ : energy, moment)
  for (int z = 0; z < waves_.range[2].count; ++z) {
    const Real square = row[z].real() * row[z].real() + row[z].imag() * row[z].imag();
    const double term = shares_[z] * (factors[z] * square);
    energy += term;
    moment += term * exponents_[2][z];
  }
  return {energy, energy - 2 * (moment + across * energy)};
}

template <class Real>
ForceSums Influence<Real>::solve(bool with_sums) const {
  static const RegionLabel label("PME solve", Phase::pme_solve);
  Region region(label);
  const int length = waves_.range[2].count;
  // Summed plane by plane, in an order that does not depend on the threads.
  std::vector<ForceSums> planes(waves_.range[0].count);
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int x = 0; x < waves_.range[0].count; ++x) {
    for (int y = 0; y < waves_.range[1].count; ++y) {
      if (with_sums) planes[x] += sum_row(x, y);
      Real* const row = reinterpret_cast<Real*>(waves_.row(x, y));
      const Real* const factors = factors_.data() + row_start(x, y);
#pragma omp simd
      for (std::ptrdiff_t z = 0; z < length; ++z) {
        row[2 * z] *= factors[z];
        row[2 * z + 1] *= factors[z];
      }
    }
  }
  ForceSums sums;
  for (const ForceSums& plane : planes) sums += plane;
  region.count(streaming(factors_.size(), with_sums ? 10 : 2, 5 * sizeof(Real)));
  return sums;
}

template <class Real>
double Influence<Real>::resident_bytes() const {
  return bytes_in(factors_);
}

template class Influence<float>;
template class Influence<double>;

}  // namespace mdperf::md
