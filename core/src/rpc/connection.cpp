#include "rpc/connection.hpp"

#include <grpcpp/grpcpp.h>
#include <wire.grpc.pb.h>

#include <atomic>
#include <utility>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

constexpr const char* secret_key = "hibana-secret";

template <class Stream>
class StreamConnection : public Connection {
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

class Answered final : public StreamConnection<ServerStream> {
 public:
  explicit Answered(ServerStream& stream) : stream_(stream) {}

 private:
  ServerStream& stream() override { return stream_; }

  ServerStream& stream_;
};

class Dialled final : public StreamConnection<ClientStream> {
 public:
  Dialled(const std::string& address, const std::string& secret, Call call) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    stub_ = wire::Hibana::NewStub(grpc::CreateCustomChannel(
        "ipv4:" + address, grpc::InsecureChannelCredentials(), arguments));
    context_.AddMetadata(secret_key, secret);
    stream_ = call == Call::join   ? stub_->Join(&context_)
              : call == Call::post ? stub_->Post(&context_)
                                   : stub_->Fetch(&context_);
  }

  ~Dialled() override { context_.TryCancel(); }

 private:
  ClientStream& stream() override { return *stream_; }

  std::unique_ptr<wire::Hibana::Stub> stub_;
  grpc::ClientContext context_;
  std::unique_ptr<ClientStream> stream_;
};

class GrpcServer final : public Server, wire::Hibana::Service {
 public:
  GrpcServer(std::string secret, Handler handler)
      : secret_(std::move(secret)), handler_(std::move(handler)) {
    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.RegisterService(this);
    server_ = builder.BuildAndStart();
    if (!server_ || port == 0) throw JobError("cannot listen on the loopback interface");
    address_ = "127.0.0.1:" + std::to_string(port);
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

  grpc::Status answer(Call call, const grpc::ServerContext& context, ServerStream& stream) {
    const auto offered = context.client_metadata().find(secret_key);
    if (offered == context.client_metadata().end() ||
        !same_secret({offered->second.data(), offered->second.size()}, secret_)) {
      return {grpc::StatusCode::UNAUTHENTICATED, "wrong secret"};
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

std::unique_ptr<Server> listen(std::string secret, Server::Handler handler) {
  return std::make_unique<GrpcServer>(std::move(secret), std::move(handler));
}

std::unique_ptr<Connection> connect(const std::string& address, const std::string& secret,
                                    Call call) {
  return std::make_unique<Dialled>(address, secret, call);
}

Chunks write_hello(const Hello& hello) {
  wire::Hello message;
  message.set_executor(hello.executor);
  message.set_build_id(hello.build_id);
  message.set_address(hello.address);
  message.set_process(hello.process);
  return {message.SerializeAsString()};
}

std::optional<Hello> read_hello(const Chunks& message) {
  wire::Hello hello;
  if (message.size() != 1 || !hello.ParseFromString(message.front())) return std::nullopt;
  return Hello{hello.executor(), hello.build_id(), hello.address(), hello.process()};
}

}  // namespace hibana::detail
