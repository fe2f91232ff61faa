#pragma once

#include "core/host/exchange.hpp"

namespace bottega {

/// An interface of named methods, such as bottega.forge/1. A request's type picks the method.
class Service {
 public:
  Service(const Plugin& plugin, const char* interface_id)
      : plugin_(&plugin),
        table_(static_cast<const bottega_service_1*>(plugin.Require(interface_id))) {
    if (table_->call == nullptr) throw plugin.BadReply(std::runtime_error("its table is empty"));
  }

  const Plugin& plugin() const { return *plugin_; }
  const bottega_service_1& table() const { return *table_; }

  template <class Request>
  typename Request::Reply Call(const Request& request) const {
    return Exchange<typename Request::Reply>(*plugin_, request, [&](auto payload, auto* reply) {
      return table_->call(plugin_->self(), Request::kMethod, payload, reply);
    });
  }

 private:
  const Plugin* plugin_;
  const bottega_service_1* table_;
};

}  // namespace bottega
