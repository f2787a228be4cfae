#include <gmock/gmock.h>

#include <atomic>

#include "cluster/secret.hpp"
#include "rpc/connection.hpp"

namespace hibana::detail {
namespace {

using ::testing::HasSubstr;

/// With TLS and without. The server is on loopback either way.
class Calls : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "ThreadSanitizer cannot see the locks in gRPC";
#endif
    access = GetParam() ? new_network_access(30) : new_loopback_access();
    server = listen(loopback, access, [this](Call /*call*/, Connection& connection) {
      ++answered;
      connection.send({"hello"});
    });
  }

  Access access;
  std::atomic<int> answered = 0;
  std::unique_ptr<Server> server;
};

INSTANTIATE_TEST_SUITE_P(Encrypted, Calls, ::testing::Bool());

TEST_P(Calls, AreAnsweredOnlyWithTheSecret) {
  for (const Call call : {Call::join, Call::post, Call::fetch}) {
    EXPECT_EQ(connect(server->address(), access, call)->receive(), Chunks{"hello"});
    for (const std::string& secret : {random_token(), access.secret.substr(0, 63), std::string()}) {
      Access wrong = access;
      wrong.secret = secret;
      const auto caller = connect(server->address(), wrong, call);
      EXPECT_EQ(caller->receive(), std::nullopt);
      EXPECT_THAT(caller->cause_of_end(), HasSubstr("the secret is not this application's"));
    }
  }
  EXPECT_EQ(answered, 3);
}

TEST_P(Calls, GiveTheSecretOnlyToAServerWithTheApplicationsCertificate) {
  Access other = new_network_access(30);
  other.secret = access.secret;
  EXPECT_EQ(connect(server->address(), other, Call::fetch)->receive(), std::nullopt);
  EXPECT_EQ(answered, 0);
}

TEST_P(Calls, InTheClearAreAnsweredOnlyByAServerWithNoCertificate) {
  const auto caller = connect(server->address(), {.secret = access.secret}, Call::fetch);
  EXPECT_EQ(caller->receive().has_value(), !access.encrypted());
}

TEST(Addresses, PutAnIpv6HostInBrackets) {
  EXPECT_EQ(address_of("node7", 80), "node7:80");
  EXPECT_EQ(resolve(address_of("::1", 80)), "ipv6:[::1]:80");
}

}  // namespace
}  // namespace hibana::detail
