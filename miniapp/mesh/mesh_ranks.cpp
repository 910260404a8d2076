// A particle rank sends its mesh rank an order, and if that asks for forces, its atoms. The forces
// come back, followed by a report if the sums were asked for.
#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "core/error.hpp"
#include "instrumentation/region.hpp"
#include "miniapp/mesh/mesh.hpp"
#include "miniapp/mesh/partition.hpp"
#include "miniapp/stop_signal.hpp"

namespace mdperf::md {
namespace {

enum class OrderKind : std::int32_t { forces, forces_and_sums, signal, dismissal, failure };

struct Order {
  OrderKind kind = OrderKind::forces;
  std::int32_t number = 0;  ///< Of atoms, or of the signal.
  Vec3 origin{};
};

struct Report {
  ForceSums sums;
  /// A mesh rank that gets a signal has no other way to tell the rest.
  std::int64_t must_stop = 0;
};

auto bytes_of(auto& item) { return std::as_writable_bytes(std::span(&item, 1)); }

void send_order(const Teams& teams, Order order) {
  if (teams.mesh_ranks() > 0) Messages(teams.world()).send(bytes_of(order), teams.server());
}

template <class Real>
class StandIn final : public Mesh<Real> {
 public:
  explicit StandIn(const Teams& teams) : server_(teams.server()), messages_(teams.world()) {}

  void start(std::span<const Quad<Real>> atoms, const Vec3& origin, bool with_sums) override {
    static const RegionLabel label("send to PME rank", Phase::pme_comm);
    Region region(label);
    order_ = {with_sums ? OrderKind::forces_and_sums : OrderKind::forces,
              static_cast<std::int32_t>(atoms.size()), origin};
    // A copy, since an error may destroy the caller's atoms while they are under way.
    atoms_.assign(atoms.begin(), atoms.end());
    forces_.resize(atoms.size());
    report_ = {};
    messages_.send(bytes_of(order_), server_);
    messages_.send(std::as_bytes(std::span(atoms_)), server_);
    messages_.receive(std::as_writable_bytes(std::span(forces_)), server_);
    if (with_sums) messages_.receive(bytes_of(report_), server_);
    const double bytes = 2.0 * static_cast<double>(atoms.size_bytes());
    region.count({.bytes = bytes, .streamed_bytes = bytes});
  }

  ForceSums finish(std::span<Quad<Real>> forces) override {
    static const RegionLabel wait("wait for PME rank", Phase::wait);
    static const RegionLabel add("add PME forces", Phase::pme_comm);
    {
      const Region region(wait);
      messages_.wait();
    }
    Region region(add);
    for (std::size_t i = 0; i < forces_.size(); ++i) {
      for (int d = 0; d < 3; ++d) forces[i][d] += forces_[i][d];
    }
    const double bytes = 3.0 * order_.number * sizeof(Quad<Real>);
    region.count({3.0 * order_.number, 3.0 * order_.number, bytes, bytes});
    if (report_.must_stop != 0) request_stop();
    return report_.sums;
  }

  [[nodiscard]] double resident_bytes() const override {
    return 2.0 * order_.number * sizeof(Quad<Real>);
  }

 private:
  int server_;
  Order order_;
  std::vector<Quad<Real>> atoms_;
  std::vector<Quad<Real>> forces_;
  Report report_;
  Messages messages_;  ///< Last, so that it waits before the buffers go.
};

/// The particle ranks of one block, as their mesh rank sees them.
template <class Real>
class Clients {
 public:
  explicit Clients(const Teams& teams)
      : first_(teams.first_client()), orders_(teams.server() - first_), messages_(teams.world()) {}

  /// All ask for the same. The last forces finish leaving here too, since a busy client takes them
  /// only at its next MPI call, and the time until then is idleness, not communication.
  const Order& await_orders() {
    static const RegionLabel label("wait for particle ranks", Phase::wait);
    const Region region(label);
    for (int c = 0; c < count(); ++c) messages_.receive(bytes_of(orders_[c]), first_ + c);
    messages_.wait();
    return orders_.front();
  }

  void answer(Mesh<Real>& mesh) {
    const bool with_sums = orders_.front().kind == OrderKind::forces_and_sums;
    const Vec3 origin = receive_atoms();
    try {
      mesh.start(atoms_, origin, with_sums);
      report_ = {mesh.finish(forces_), is_stop_requested() ? 1 : 0};
    } catch (const std::runtime_error& error) {
      // No other rank knows, so this must not pass for one of the errors that all throw alike.
      throw std::runtime_error(error.what());
    }
    static const RegionLabel label("return forces", Phase::pme_comm);
    const Region region(label);
    for (int c = 0; c < count(); ++c) {
      messages_.send(std::as_bytes(part(forces_, c)), first_ + c);
      if (with_sums) messages_.send(bytes_of(c == 0 ? report_ : no_report_), first_ + c);
    }
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(orders_.size()); }

  std::span<Quad<Real>> part(std::vector<Quad<Real>>& all, int client) const {
    return std::span(all).subspan(starts_[client], orders_[client].number);
  }

  /// Returns the origin that they now share: the clients' mean, which keeps the positions small.
  Vec3 receive_atoms() {
    static const RegionLabel label("receive atoms", Phase::pme_comm);
    Region region(label);
    Vec3 origin{};
    starts_.assign(1, 0);
    for (const Order& order : orders_) {
      starts_.push_back(starts_.back() + order.number);
      origin = origin + (1.0 / count()) * order.origin;
    }
    atoms_.resize(starts_.back());
    for (int c = 0; c < count(); ++c) {
      messages_.receive(std::as_writable_bytes(part(atoms_, c)), first_ + c);
    }
    forces_.assign(atoms_.size(), {});
    messages_.wait();
    for (int c = 0; c < count(); ++c) {
      const Vec3 shift = orders_[c].origin - origin;
      for (Quad<Real>& atom : part(atoms_, c)) {
        for (int d = 0; d < 3; ++d) atom[d] = static_cast<Real>(atom[d] + shift[d]);
      }
    }
    const double bytes = 3.0 * starts_.back() * sizeof(Quad<Real>);
    region.count({.flops = 3.0 * starts_.back(), .bytes = bytes, .streamed_bytes = bytes});
    return origin;
  }

  int first_;
  std::vector<Order> orders_;
  std::vector<int> starts_;
  std::vector<Quad<Real>> atoms_;
  std::vector<Quad<Real>> forces_;
  Report report_;
  Report no_report_;
  Messages messages_;
};

}  // namespace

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
  Clients<Real> clients(teams);
  while (true) {
    const Order& order = clients.await_orders();
    if (order.kind == OrderKind::dismissal) return;
    if (order.kind == OrderKind::failure) throw RunError("the particle ranks failed");
    if (order.kind == OrderKind::signal) {
      on_signal(order.number);
    } else {
      clients.answer(mesh);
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

template std::unique_ptr<Mesh<float>> make_mesh(const Teams&, const Vec3&, const Ewald&, int);
template std::unique_ptr<Mesh<double>> make_mesh(const Teams&, const Vec3&, const Ewald&, int);
template void answer_particle_ranks(const Teams&, Mesh<float>&, const std::function<void(int)>&);
template void answer_particle_ranks(const Teams&, Mesh<double>&, const std::function<void(int)>&);

}  // namespace mdperf::md
