#include "rpc/connection.hpp"

#include <grpc/support/log.h>
#include <grpcpp/grpcpp.h>
#include <wire.grpc.pb.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <utility>
#include <vector>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

constexpr const char* secret_key = "hibana-secret";

void require_tls_beyond_loopback(const std::string& address, const Access& access) {
  if (access.encrypted() || address.starts_with(std::string(loopback) + ':')) return;
  throw std::logic_error(address + " is not loopback, and so needs TLS");
}

int patience_in_milliseconds(const Access& access) {
  return static_cast<int>(std::min(access.patience * 1000, 1e9));
}

/// A host that dies or is cut off closes nothing, and would leave its peers waiting for ever.
std::vector<std::pair<const char*, int>> keepalive_of(const Access& access) {
  if (access.patience <= 0) return {};
  const int milliseconds = patience_in_milliseconds(access);
  return {{GRPC_ARG_KEEPALIVE_TIME_MS, milliseconds / 4},
          {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, milliseconds},
          {GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0},
          {GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0}};
}

/// gRPC would print a line for each failed handshake, of which the caller's error tells anyway.
void quieten_grpc() {
  static std::once_flag once;
  if (std::getenv("GRPC_VERBOSITY") != nullptr) return;
  std::call_once(once, gpr_set_log_function, [](gpr_log_func_args* /*line*/) {});
}

std::shared_ptr<grpc::ChannelCredentials> caller_credentials(const Access& access) {
  if (!access.encrypted()) return grpc::InsecureChannelCredentials();
  quieten_grpc();
  return grpc::SslCredentials({.pem_root_certs = access.certificate});
}

std::shared_ptr<grpc::ServerCredentials> server_credentials(const Access& access) {
  if (!access.encrypted()) return grpc::InsecureServerCredentials();
  quieten_grpc();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({access.private_key, access.certificate});
  return grpc::SslServerCredentials(options);
}

template <class Stream, class Interface>
class StreamConnection : public Interface {
 public:
  bool send(Chunks message) final {
    wire::Chunk chunk;
    for (auto& data : message) {
      chunk.set_last(&data == &message.back());
      chunk.set_data(std::move(data));
      if (!stream().Write(chunk)) return false;
    }
    return true;
  }

  std::optional<Chunks> receive() final {
    Chunks message;
    for (wire::Chunk chunk; stream().Read(&chunk);) {
      ++chunks_received_;
      message.push_back(std::move(*chunk.mutable_data()));
      if (chunk.last()) return message;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint64_t chunks_received() const final { return chunks_received_; }

 private:
  virtual Stream& stream() = 0;

  std::atomic<std::uint64_t> chunks_received_ = 0;
};

using ServerStream = grpc::ServerReaderWriter<wire::Chunk, wire::Chunk>;
using ClientStream = grpc::ClientReaderWriter<wire::Chunk, wire::Chunk>;

class Answered final : public StreamConnection<ServerStream, Connection> {
 public:
  explicit Answered(ServerStream& stream) : stream_(stream) {}

 private:
  ServerStream& stream() override { return stream_; }

  ServerStream& stream_;
};

class Dialled final : public StreamConnection<ClientStream, Caller> {
 public:
  Dialled(const std::string& address, const Access& access, Call call) {
    require_tls_beyond_loopback(address, access);
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    for (const auto& [key, value] : keepalive_of(access)) arguments.SetInt(key, value);
    if (access.encrypted()) arguments.SetSslTargetNameOverride(certified_name);
    if (call == Call::cluster) {
      // It may be made again and again, and must not inherit the last one's pause after a failure.
      arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
      // Despite its name, this is how long connecting may take.
      arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, patience_in_milliseconds(access));
      context_.set_initial_metadata_corked(true);
    }
    stub_ = wire::Hibana::NewStub(
        grpc::CreateCustomChannel(resolve(address), caller_credentials(access), arguments));
    context_.AddMetadata(secret_key, access.secret);
    switch (call) {
      case Call::join:
        stream_ = stub_->Join(&context_);
        break;
      case Call::post:
        stream_ = stub_->Post(&context_);
        break;
      case Call::fetch:
        stream_ = stub_->Fetch(&context_);
        break;
      case Call::files:
        stream_ = stub_->Files(&context_);
        break;
      case Call::cluster:
        stream_ = stub_->Cluster(&context_);
        break;
    }
  }

  ~Dialled() override { context_.TryCancel(); }

  void cancel() override { context_.TryCancel(); }

  std::string cause_of_end() override {
    const grpc::Status status = stream_->Finish();
    return status.ok() ? "the call was ended by the other side" : status.error_message();
  }

 private:
  ClientStream& stream() override { return *stream_; }

  std::unique_ptr<wire::Hibana::Stub> stub_;
  grpc::ClientContext context_;
  std::unique_ptr<ClientStream> stream_;
};

class GrpcServer final : public Server, wire::Hibana::Service {
 public:
  GrpcServer(const std::string& host, const Access& access, Handler handler, int port)
      : secret_(access.secret), handler_(std::move(handler)) {
    const std::string place = address_of(is_ip_address(host) ? host : "::", port);
    require_tls_beyond_loopback(place, access);
    grpc::ServerBuilder builder;
    builder.AddListeningPort(place, server_credentials(access), &port);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    for (const auto& [key, value] : keepalive_of(access)) builder.AddChannelArgument(key, value);
    builder.RegisterService(this);
    server_ = builder.BuildAndStart();
    if (!server_ || port == 0) throw JobError("cannot listen on " + host);
    address_ = address_of(host, port);
  }

  ~GrpcServer() override { server_->Shutdown(std::chrono::system_clock::now()); }

  [[nodiscard]] const std::string& address() const override { return address_; }

 private:
  grpc::Status Join(grpc::ServerContext* context, ServerStream* stream) override {
    return answer(Call::join, *context, *stream);
  }
  grpc::Status Post(grpc::ServerContext* context, ServerStream* stream) override {
    return answer(Call::post, *context, *stream);
  }
  grpc::Status Fetch(grpc::ServerContext* context, ServerStream* stream) override {
    return answer(Call::fetch, *context, *stream);
  }
  grpc::Status Files(grpc::ServerContext* context, ServerStream* stream) override {
    return answer(Call::files, *context, *stream);
  }
  grpc::Status Cluster(grpc::ServerContext* context, ServerStream* stream) override {
    return answer(Call::cluster, *context, *stream);
  }

  grpc::Status answer(Call call, const grpc::ServerContext& context, ServerStream& stream) {
    const auto offered = context.client_metadata().find(secret_key);
    if (offered == context.client_metadata().end() ||
        !same_secret({offered->second.data(), offered->second.size()}, secret_)) {
      return {grpc::StatusCode::UNAUTHENTICATED, "refused: the secret is not this application's"};
    }
    Answered connection(stream);
    handler_(call, connection);
    return grpc::Status::OK;
  }

  std::string secret_;
  Handler handler_;
  std::string address_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

std::unique_ptr<Server> listen(const std::string& host, const Access& access,
                               Server::Handler handler, int port) {
  return std::make_unique<GrpcServer>(host, access, std::move(handler), port);
}

std::unique_ptr<Caller> connect(const std::string& address, const Access& access, Call call) {
  return std::make_unique<Dialled>(address, access, call);
}

Chunks write_hello(const Hello& hello) {
  wire::Hello message;
  message.set_executor(hello.executor);
  message.set_build_id(hello.build_id);
  message.set_address(hello.address);
  message.set_process(hello.process);
  message.set_host(hello.host);
  return {message.SerializeAsString()};
}

std::optional<Hello> read_hello(const Chunks& message) {
  wire::Hello hello;
  if (message.size() != 1 || !hello.ParseFromString(message.front())) return std::nullopt;
  return Hello{hello.executor(), hello.build_id(), hello.address(), hello.process(), hello.host()};
}

}  // namespace hibana::detail
