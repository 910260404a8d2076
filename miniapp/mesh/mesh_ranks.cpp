#include "miniapp/mesh/mesh_ranks.hpp"

#include <stdexcept>
#include <vector>

#include "core/error.hpp"
#include "miniapp/mesh/counted.hpp"
#include "miniapp/mesh/mesh.hpp"
#include "miniapp/stop_signal.hpp"

namespace mdperf::md {
namespace {

using OrderKind = MeshOrder::Kind;

auto bytes_of(auto& item) { return std::as_writable_bytes(std::span(&item, 1)); }

void send_order(const Teams& teams, MeshOrder order) {
  if (teams.mesh_ranks() > 0) Messages(teams.world()).send(bytes_of(order), teams.server());
}

template <class Real>
class StandIn final : public Mesh<Real> {
 public:
  explicit StandIn(const Teams& teams) : client_(teams) {}

  void start(std::span<const Quad<Real>> atoms, const Vec3& origin, bool with_sums) override {
    Region region(MeshClient<Real>::send_label());
    // A copy, since an error may destroy the caller's atoms while they are under way.
    atoms_.assign(atoms.begin(), atoms.end());
    forces_.resize(atoms.size());
    client_.send(atoms_, forces_, origin, with_sums);
    const double bytes = 2.0 * static_cast<double>(atoms.size_bytes());
    region.count({.bytes = bytes, .streamed_bytes = bytes});
  }

  ForceSums finish(std::span<Quad<Real>> forces) override {
    static const RegionLabel add("add PME forces", Phase::pme_comm);
    const ForceSums sums = client_.wait();
    Region region(add);
    for (std::size_t i = 0; i < forces_.size(); ++i) {
      for (int d = 0; d < 3; ++d) forces[i][d] += forces_[i][d];
    }
    region.count(streaming(forces_.size(), 3, 3 * sizeof(Quad<Real>)));
    return sums;
  }

  [[nodiscard]] double resident_bytes() const override { return bytes_in(atoms_, forces_); }

 private:
  std::vector<Quad<Real>> atoms_;
  std::vector<Quad<Real>> forces_;
  MeshClient<Real> client_;  ///< Last, so that it waits before the buffers go.
};

/// Serves with a mesh that takes its atoms from the host's memory.
template <class Real>
class HostServer final : public MeshServer<Real> {
 public:
  explicit HostServer(Mesh<Real>& mesh) : mesh_(mesh) {}

  std::span<Quad<Real>> landing(int atoms) override {
    atoms_.resize(atoms);
    forces_.assign(atoms, {});
    return atoms_;
  }

  Work take_atoms(std::span<const ClientAtoms> clients) override {
    for (const auto& [run, shift] : clients) {
      for (Quad<Real>& atom : std::span(atoms_).subspan(run.first, run.count)) {
        for (int d = 0; d < 3; ++d) atom[d] = static_cast<Real>(atom[d] + shift[d]);
      }
    }
    const auto count = static_cast<double>(atoms_.size());
    const double bytes = 3 * count * sizeof(Quad<Real>);
    return {.flops = 3 * count, .bytes = bytes, .streamed_bytes = bytes};
  }

  ForceSums compute(const Vec3& origin, bool with_sums) override {
    mesh_.start(atoms_, origin, with_sums);
    return mesh_.finish(forces_);
  }

  std::span<const Quad<Real>> forces() override { return forces_; }

 private:
  Mesh<Real>& mesh_;
  std::vector<Quad<Real>> atoms_;
  std::vector<Quad<Real>> forces_;
};

/// The particle ranks of one block, as their mesh rank sees them.
template <class Real>
class Clients {
 public:
  explicit Clients(const Teams& teams)
      : first_(teams.first_client()),
        orders_(teams.server() - first_),
        atoms_(orders_.size()),
        messages_(teams.world()) {}

  /// All ask for the same. The last forces finish leaving here too, since a busy client takes them
  /// only at its next MPI call, and the time until then is idleness, not communication.
  const MeshOrder& await_orders() {
    static const RegionLabel label("wait for particle ranks", Phase::wait);
    const Region region(label);
    for (int c = 0; c < count(); ++c) messages_.receive(bytes_of(orders_[c]), first_ + c);
    messages_.wait();
    return orders_.front();
  }

  void answer(MeshServer<Real>& server) {
    const bool with_sums = orders_.front().kind == OrderKind::forces_and_sums;
    try {
      const Vec3 origin = receive_atoms(server);
      report_ = {server.compute(origin, with_sums), is_stop_requested() ? 1 : 0};
    } catch (const std::runtime_error& error) {
      // No other rank knows, so this must not pass for one of the errors that all throw alike.
      throw std::runtime_error(error.what());
    }
    static const RegionLabel label("return forces", Phase::pme_comm);
    const Region region(label);
    for (int c = 0; c < count(); ++c) {
      messages_.send(std::as_bytes(part(server.forces(), c)), first_ + c);
      if (with_sums) messages_.send(bytes_of(c == 0 ? report_ : no_report_), first_ + c);
    }
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(orders_.size()); }

  [[nodiscard]] auto part(auto all, int client) const {
    return all.subspan(atoms_[client].run.first, atoms_[client].run.count);
  }

  /// Returns the origin that they now share: the clients' mean, which keeps the positions small.
  Vec3 receive_atoms(MeshServer<Real>& server) {
    static const RegionLabel label("receive atoms", Phase::pme_comm);
    Region region(label);
    Vec3 origin{};
    for (const MeshOrder& order : orders_) origin = origin + (1.0 / count()) * order.origin;
    int total = 0;
    for (int c = 0; c < count(); ++c) {
      atoms_[c] = {{total, orders_[c].number}, orders_[c].origin - origin};
      total += orders_[c].number;
    }
    const std::span<Quad<Real>> landing = server.landing(total);
    for (int c = 0; c < count(); ++c) {
      messages_.receive(std::as_writable_bytes(part(landing, c)), first_ + c);
    }
    messages_.wait();
    if (const Work work = server.take_atoms(atoms_); work.bytes > 0) region.count(work);
    return origin;
  }

  int first_;
  std::vector<MeshOrder> orders_;
  std::vector<ClientAtoms> atoms_;
  MeshReport report_;
  MeshReport no_report_;
  Messages messages_;
};

}  // namespace

template <class Real>
const RegionLabel& MeshClient<Real>::send_label() {
  static const RegionLabel label("send to PME rank", Phase::pme_comm);
  return label;
}

template <class Real>
void MeshClient<Real>::send(std::span<const Quad<Real>> atoms, std::span<Quad<Real>> forces,
                            const Vec3& origin, bool with_sums) {
  order_ = {with_sums ? OrderKind::forces_and_sums : OrderKind::forces,
            static_cast<std::int32_t>(atoms.size()), origin};
  report_ = {};
  messages_.send(bytes_of(order_), server_);
  messages_.send(std::as_bytes(atoms), server_);
  messages_.receive(std::as_writable_bytes(forces), server_);
  if (with_sums) messages_.receive(bytes_of(report_), server_);
}

template <class Real>
ForceSums MeshClient<Real>::wait() {
  static const RegionLabel label("wait for PME rank", Phase::wait);
  const Region region(label);
  messages_.wait();
  if (report_.must_stop != 0) request_stop();
  return report_.sums;
}

template <class Real>
std::unique_ptr<Mesh<Real>> make_mesh(const Teams& teams, const Vec3& box, const Ewald& ewald,
                                      int threads) {
  if (teams.mesh_ranks() == 0) return make_cpu_mesh<Real>(teams.own(), box, ewald, threads);
  // If the mesh ranks refuse the grid, so must these.
  partition_grid(ewald, teams.mesh_ranks(), 0);
  return std::make_unique<StandIn<Real>>(teams);
}

template <class Real>
void answer_particle_ranks(const Teams& teams, Mesh<Real>& mesh,
                           const std::function<void(int)>& on_signal) {
  HostServer<Real> server(mesh);
  answer_particle_ranks(teams, server, on_signal);
}

template <class Real>
void answer_particle_ranks(const Teams& teams, MeshServer<Real>& server,
                           const std::function<void(int)>& on_signal) {
  Clients<Real> clients(teams);
  while (true) {
    const MeshOrder& order = clients.await_orders();
    if (order.kind == OrderKind::dismissal) return;
    if (order.kind == OrderKind::failure) throw RunError("the particle ranks failed");
    if (order.kind == OrderKind::signal) {
      on_signal(order.number);
    } else {
      clients.answer(server);
    }
  }
}

void signal_mesh_ranks(const Teams& teams, int signal) {
  send_order(teams, {OrderKind::signal, signal});
}

void with_mesh_ranks(const Teams& teams, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error&) {
    send_order(teams, {OrderKind::failure});
    throw;
  }
  send_order(teams, {OrderKind::dismissal});
}

template class MeshClient<float>;
template void answer_particle_ranks(const Teams&, MeshServer<float>&,
                                    const std::function<void(int)>&);
template std::unique_ptr<Mesh<float>> make_mesh(const Teams&, const Vec3&, const Ewald&, int);
template std::unique_ptr<Mesh<double>> make_mesh(const Teams&, const Vec3&, const Ewald&, int);
template void answer_particle_ranks(const Teams&, Mesh<float>&, const std::function<void(int)>&);
template void answer_particle_ranks(const Teams&, Mesh<double>&, const std::function<void(int)>&);

}  // namespace mdperf::md
