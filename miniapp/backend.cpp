#include "miniapp/backend.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "miniapp/cpu/cpu_backend.hpp"
#include "miniapp/gpu/gpu_backend.hpp"
#include "miniapp/mesh/mesh.hpp"
#include "miniapp/reference/reference_backend.hpp"

namespace mdperf::md {
namespace {

void serve_mesh(const BackendChoice& choice, const Teams& teams, const Vec3& box,
                const Ewald& ewald, const std::function<void(int)>& on_signal) {
  const auto serve = [&](const auto& mesh) { answer_particle_ranks(teams, *mesh, on_signal); };
  if (choice.offloads_mesh()) return serve(make_gpu_mesh(choice.gpu, teams.own(), box, ewald));
  if (choice.precision == Precision::mixed) {
    serve(make_cpu_mesh<float>(teams.own(), box, ewald, choice.threads));
  } else {
    serve(make_cpu_mesh<double>(teams.own(), box, ewald, choice.threads));
  }
}

}  // namespace

void check_backend(const BackendChoice& choice) {
  if (find_backend(choice.name) == nullptr) {
    throw InputError(
        fmt::format("there is no {} back end; use {}", choice.name, listed(backend_names(), "or")));
  }
  if (choice.name == "reference" && (choice.precision != Precision::full || choice.threads != 1)) {
    throw InputError("the reference back end runs on one thread, in double precision");
  }
  if (choice.name != "cpu" && choice.kernel != ListKind::cluster) {
    throw InputError(fmt::format(
        "the {} back end has no choice of kernel; for per-atom lists, use the cpu back end",
        choice.name));
  }
  if (choice.uses_gpu() && choice.precision != Precision::mixed) {
    throw InputError(fmt::format(
        "the {} back end has only mixed precision; for double, use the cpu back end", choice.name));
  }
}

std::unique_ptr<Backend> make_backend(const BackendChoice& choice, const BackendContext& context) {
  check_backend(choice);
  if (choice.uses_gpu()) return make_gpu_backend(choice, context);
  if (choice.name == "reference") return make_reference_backend(context);
  return make_cpu_backend(choice.precision, choice.threads, choice.kernel, context);
}

void run_teams(const BackendChoice& choice, const Teams& teams, const Vec3& box,
               const ForceField& field, const std::function<void()>& particle_work,
               const std::function<void(int)>& on_signal) {
  if (teams.is_mesh_rank()) {
    serve_mesh(choice, teams, box, std::get<Ewald>(field.interaction), on_signal);
  } else {
    with_mesh_ranks(teams, particle_work);
  }
}

double bytes_per_atom(const BackendChoice& choice, const Settings& settings, double density) {
  const auto half_sphere = [&](double radius) {
    return density * 2 / 3 * std::numbers::pi * std::pow(radius, 3);
  };
  // The factors of 2 are for lists that grow by doubling.
  if (choice.name == "reference") return 300 + 2 * 12 * half_sphere(settings.list_cutoff());
  if (choice.kernel != ListKind::cluster) {
    const double listings = choice.kernel == ListKind::verlet_full ? 2 : 1;
    return 500 + 2 * sizeof(int) * listings * half_sphere(settings.list_cutoff());
  }
  const double cluster_reach = settings.list_cutoff() + std::cbrt(4 / density) / 2;
  const double per_real = choice.precision == Precision::mixed ? 4 : 8;
  const double lists = settings.prune_interval > 0 ? 2 : 1;
  // Four atoms share a partner of four bytes.
  const double on_cpu = 160 + 20 * per_real + 2 * lists * half_sphere(cluster_reach);
  if (!choice.uses_gpu()) return on_cpu;
  // The list is on the device. The host has the atoms, and pinned copies of the device's arrays.
  return 300 + (choice.gpu.share == 1 ? 0 : on_cpu);
}

}  // namespace mdperf::md
