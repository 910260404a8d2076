// Two passes, so that threads need no atomics and their number changes no bit: each term writes its
// forces to places of its own, and then each atom adds up those that name it.
#include <vector>

#include "instrumentation/region.hpp"
#include "miniapp/cpu/atom_arrays.hpp"
#include "miniapp/cpu/cluster.hpp"
#include "miniapp/cpu/nearest_image.hpp"
#include "miniapp/cpu/threads.hpp"

namespace mdperf::md {
namespace {

template <class Real>
class TermForces final : public BondedForces<Real> {
  using Physics = physics::Molecular<Real>;
  using Vector = physics::Vector3<Real>;
  using Positions = std::span<const Quad<Real>>;

 public:
  TermForces(const BackendContext& context, int threads)
      : threads_(threads), image_(context.domain) {
    for (const TermParameters& term : context.field.term_parameters) {
      parameters_.push_back({static_cast<Real>(term.reference), static_cast<Real>(term.stiffness),
                             static_cast<Real>(term.multiplicity)});
    }
  }

  void set_terms(const BondedTerms& terms, int atoms) override {
    terms_ = terms;
    touched_.clear();
    if (terms.size() == 0) return;
    std::vector<int> next(atoms);
    for_each_place([&](int atom) { ++next[atom]; });
    int places = 0;
    for (int atom = 0; atom < atoms; ++atom) {
      if (next[atom] == 0) continue;
      touched_.push_back({atom, {places, places + next[atom]}});
      next[atom] = places;
      places = touched_.back().places.end;
    }
    places_.clear();
    for_each_place([&](int atom) { places_.push_back(next[atom]++); });
    shares_.resize(places);
  }

  ForceSums add_forces(Positions positions, std::span<Quad<Real>> forces) override {
    if (touched_.empty()) return {};
    static const RegionLabel label("bonded forces", Phase::bonded);
    Region region(label);
    const ForceSums sums = sum_over_threads(threads_, [&](int thread) {
      ForceSums own;
      const int* places = places_.data();
      places = compute_share(terms_.bonds, thread, positions, places, own);
      places = compute_share(terms_.angles, thread, positions, places, own);
      compute_share(terms_.dihedrals, thread, positions, places, own);
      return own;
    });
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (const Touched& touched : touched_) {
      Vector sum{};
      for (int place = touched.places.begin; place < touched.places.end; ++place) {
        sum = sum + shares_[place];
      }
      forces[touched.atom][0] += sum.x;
      forces[touched.atom][1] += sum.y;
      forces[touched.atom][2] += sum.z;
    }
    region.count(work());
    return sums;
  }

 private:
  struct Parameters {
    Real reference, stiffness, multiplicity;
  };
  struct Touched {
    int atom;
    IndexRange places;
  };

  void for_each_place(auto visit) const {
    const auto visit_all = [&](const auto& terms) {
      for (const auto& term : terms) {
        for (const int atom : term.atoms) visit(atom);
      }
    };
    visit_all(terms_.bonds);
    visit_all(terms_.angles);
    visit_all(terms_.dihedrals);
  }

  /// Angles and dihedrals do not change when all is scaled, so they have no virial. Returns the
  /// places of the next kind of term.
  template <int arity>
  const int* compute_share(const std::vector<Term<arity>>& terms, int thread, Positions positions,
                           const int* places, ForceSums& sums) {
    const IndexRange share = IndexRange{0, static_cast<int>(terms.size())}.part(thread, threads_);
    for (int index = share.begin; index < share.end; ++index) {
      const Term<arity>& term = terms[index];
      const auto [reference, stiffness, multiplicity] = parameters_[term.parameters];
      const auto r = [&](int a, int b) {
        return image_(positions[term.atoms[a]], positions[term.atoms[b]]);
      };
      const Vector r01 = r(0, 1);
      Vector f[arity];
      if constexpr (arity == 2) {
        sums.energy += Physics::bond_term(r01, reference, stiffness, &f[0]);
        sums.virial += dot(r01, f[0]);
        f[1] = -f[0];
      } else if constexpr (arity == 3) {
        sums.energy += Physics::angle_term(r01, r(2, 1), reference, stiffness, &f[0], &f[2]);
        f[1] = -(f[0] + f[2]);
      } else {
        sums.energy += Physics::dihedral_term(r01, r(2, 1), r(2, 3), reference, stiffness,
                                              multiplicity, &f[0], &f[1], &f[2], &f[3]);
      }
      for (int k = 0; k < arity; ++k) shares_[places[arity * index + k]] = f[k];
    }
    return places + arity * terms.size();
  }

  [[nodiscard]] Work work() const {
    const auto size = [](const auto& list) { return static_cast<double>(list.size()); };
    const double places = size(places_);
    const double flops = (BOND_FLOPS + 7) * size(terms_.bonds) +
                         (ANGLE_FLOPS + 4) * size(terms_.angles) +
                         (DIHEDRAL_FLOPS + 1) * size(terms_.dihedrals) +
                         NearestImage<Real>::flops * (places - size(terms_)) + 3 * places;
    const double lists = 2 * (sizeof(int) + sizeof(Vector)) * places + sizeof(int) * size(terms_) +
                         (sizeof(Touched) + 2 * sizeof(Quad<Real>)) * size(touched_);
    return {flops, flops, lists + sizeof(Quad<Real>) * places,
            lists + sizeof(Quad<Real>) * size(touched_)};
  }

  int threads_;
  NearestImage<Real> image_;
  std::vector<Parameters> parameters_;
  BondedTerms terms_;
  std::vector<int> places_;     ///< In `shares_`, for each atom of each term.
  std::vector<Vector> shares_;  ///< Those of one atom follow each other.
  std::vector<Touched> touched_;
};

}  // namespace

template <class Real>
std::unique_ptr<BondedForces<Real>> make_bonded_forces(const BackendContext& context, int threads) {
  return std::make_unique<TermForces<Real>>(context, threads);
}

template std::unique_ptr<BondedForces<float>> make_bonded_forces(const BackendContext&, int);
template std::unique_ptr<BondedForces<double>> make_bonded_forces(const BackendContext&, int);

}  // namespace mdperf::md
