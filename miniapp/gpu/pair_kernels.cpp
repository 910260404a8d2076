#include "miniapp/gpu/pair_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "miniapp/potentials/potentials.hpp"

namespace mdperf::md::gpu {

PairKernels::PairKernels(Queue& queue, const BackendContext& context, const Slots& slots,
                         const Tally& sums)
    : queue_(queue),
      settings_(context.settings),
      slots_(slots),
      sums_(sums),
      constants_{.period = period_of(context.domain),
                 .cutoff2 = static_cast<float>(settings_.cutoff * settings_.cutoff)},
      tables_(queue.device()) {
  std::visit([&](const auto& interaction) { set_up(interaction); }, context.field.interaction);
  forces_ = &queue.device().kernel(program_, "pair_forces");
  forces_and_sums_ = &queue.device().kernel(program_, "pair_sums");
}

void PairKernels::set_up(const PairPotential& potential) {
  const Potential& found = find_potential(potential.name);
  program_ = "potential_" + potential.name;
  cost_ = {1.0 * found.flops, 1.0 * found.energy_flops};
  if (settings_.shifted) energy_shift_ = -found.evaluate(constants_.cutoff2).energy;
}

void PairKernels::set_up(const EmbeddedAtoms& tables) {
  program_ = "eam_forces";
  cost_ = {.flops = 36, .table_bytes = 2 * sizeof(Float4)};
  std::vector<Float4> pieces;
  const auto add = [&](const Spline& spline) {
    const SplineRange range{static_cast<float>(1 / spline.spacing), static_cast<int>(pieces.size()),
                            static_cast<int>(spline.pieces.size())};
    for (const auto& c : spline.pieces) pieces.push_back(narrow({c[0], c[1], c[2]}, c[3]));
    return range;
  };
  constants_.density = add(tables.density);
  constants_.pair_times_r = add(tables.pair_times_r);
  constants_.embedding = add(tables.embedding);
  tables_.assign(pieces);
  densities_ = &queue_.device().kernel("eam_densities", "eam_density");
  embed_ = &queue_.device().kernel("eam_densities", "eam_embed");
}

void PairKernels::set_up(const Ewald& ewald) {
  program_ = "ewald";
  cost_ = {.flops = 15 + 2.0 * (polynomial_terms - 1), .energy_flops = 45};
  const double cutoff = settings_.cutoff;
  constants_.beta = static_cast<float>(ewald.beta);
  constants_.to_polynomial = static_cast<float>(2 / (cutoff * cutoff));
  std::ranges::transform(screening_polynomial(ewald.beta, cutoff), constants_.screening,
                         [](double coefficient) { return static_cast<float>(coefficient); });
  if (!settings_.shifted) return;
  constants_.coulomb_shift = static_cast<float>(std::erfc(ewald.beta * cutoff) / cutoff);
  constants_.inverse6_shift = static_cast<float>(std::pow(cutoff, -6));
}

void PairKernels::add_densities(const PairList& list, Stream stream) {
  static const DeviceLabel label("pair densities", Phase::nonbonded);
  const PairCost cost{.flops = 19, .table_bytes = sizeof(Float4)};
  queue_.run(label, work(list, stream, cost, 1), [&] { walk(*densities_, list, stream); });
}

void PairKernels::embed(Stream stream, bool with_sums) {
  static const DeviceLabel label("embedding", Phase::nonbonded);
  const double atoms = slots_.own_atoms;
  const Work counted{18 * atoms, 18 * atoms, 28 * atoms, 3 * sizeof(Float4) * atoms};
  queue_.run(label, counted, [&] {
    launch(*embed_, stream, slots_.count(), plain_group, constants_.embedding, with_sums ? 1 : 0,
           slots_.own_end, tables_, slots_.forces, slots_.positions, sums_.buckets());
  });
}

void PairKernels::add_forces(const PairList& list, Stream stream, bool with_sums) {
  static const DeviceLabel label("pair forces", Phase::nonbonded);
  PairCost cost = cost_;
  if (with_sums) cost.flops += cost.energy_flops + 4;
  queue_.run(label, work(list, stream, cost, 3),
             [&] { walk(with_sums ? *forces_and_sums_ : *forces_, list, stream); });
}

double PairKernels::note_pairs_in_range(double pairs) {
  pairs_in_range_ = pairs;
  return energy_shift_ * pairs;
}

void PairKernels::walk(Kernel& kernel, const PairList& list, Stream stream) {
  const int warp_size = list.tiling().warp_size;
  launch(kernel, stream, std::int64_t{slots_.supers()} * parts(list) * warp_size, warp_size,
         constants_, list.stride(), parts(list), list.entries(), list.lengths(), slots_.positions,
         slots_.coefficients, slots_.tags, tables_, slots_.forces, sums_.buckets());
}

/// It must not follow the list's length, which changes while a graph stays the same.
int PairKernels::parts(const PairList& list) const {
  // Over twice what a multiprocessor holds, so that the last of them leave little idle time.
  constexpr int warps_per_unit = 80;
  const int wanted = warps_per_unit * queue_.device().info().units;
  return std::clamp(wanted / slots_.supers() + 1, 1,
                    std::max(1, list.stride() / list.tiling().batch_size / 2));
}

/// A lane whose pair is out of range stops after the distance. Only the sum of the pairs in range
/// is known, so the local stream's launch counts those of both lists.
Work PairKernels::work(const PairList& list, Stream stream, const PairCost& cost,
                       int components) const {
  const Tiling& tiling = list.tiling();
  const double in_range = stream == Stream::local ? pairs_in_range_ : 0;
  const double entries = list.size().entries;
  const double warps = std::min(1.0 * slots_.supers() * parts(list), entries / tiling.batch_size);
  const double per_pair = cost.flops + (components == 3 ? 12 : 2);
  // A lane adds once for each halving of the lanes that share an atom, and once more for a vector.
  const auto additions = [&](int lanes) { return std::log2(lanes) + (components == 3 ? 1 : 0); };
  const double reductions = tiling.warp_size * (entries * additions(tiling.i_size) +
                                                warps * tiling.i_clusters * additions(j_size));
  const double per_atom = sizeof(Float4) + 1.0 * components * sizeof(float) +
                          (constants_.beta > 0 ? sizeof(Float2) : 0);
  const double streamed_per_atom = per_atom - 1.0 * components * sizeof(float) + 2 * sizeof(Float4);
  return {.flops = distance_flops * list.pairs() + per_pair * in_range + image_flops * entries +
                   reductions,
          .useful_flops = (distance_flops + per_pair) * in_range,
          .bytes = (sizeof(Entry) + per_atom * double{j_size}) * entries +
                   per_atom * double{super_size} * warps + cost.table_bytes * in_range,
          .streamed_bytes = sizeof(Entry) * entries +
                            (stream == Stream::local ? streamed_per_atom * slots_.count() : 0)};
}

}  // namespace mdperf::md::gpu
