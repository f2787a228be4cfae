#include "http/transfer.hpp"

#include <array>
#include <exception>
#include <new>

namespace hibana::detail::http {
namespace {

/// Those that no further attempt would mend.
bool is_mistake(CURLcode code) {
  switch (code) {
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
    case CURLE_TOO_MANY_REDIRECTS:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_BAD_FUNCTION_ARGUMENT:
    case CURLE_LOGIN_DENIED:
    case CURLE_AUTH_ERROR:
      return true;
    default:
      return false;
  }
}

class Transfer {
 public:
  Transfer(CURL* handle, const Request& request, const Client::Sink& sink)
      : handle_(handle), request_(request), sink_(sink) {}
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl().reset(handle_);
    curl().free_list(headers_);
  }

  Response run(const ClientOptions& options) {
    secure(options);
    describe_request();
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, &Transfer::take);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, &Transfer::is_stopped);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);

    const CURLcode code = curl().perform(handle_);
    if (thrown_) std::rethrow_exception(thrown_);
    if (code != CURLE_OK && !had_enough_) fail(code);
    response_.status = static_cast<int>(get<long>(CURLINFO_RESPONSE_CODE));
    if (const char* location = get<char*>(CURLINFO_REDIRECT_URL)) response_.location = location;
    return std::move(response_);
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    const CURLcode code = curl().set(handle_, option, value);
    if (code == CURLE_OK) return;
    throw InputError("this libcurl refuses option " + std::to_string(option) + " (" +
                     curl().explain(code) + "); install libcurl4 7.77 or later");
  }

  template <class Value>
  [[nodiscard]] Value get(CURLINFO fact) const {
    Value value{};
    curl().get(handle_, fact, &value);
    return value;
  }

  void set_pem(const Pem& pem, CURLoption as_text, CURLoption as_file) {
    curl_blob blob{const_cast<char*>(pem.text.data()), pem.text.size(), CURL_BLOB_NOCOPY};
    if (!pem.text.empty()) {
      set(as_text, &blob);
    } else if (!pem.file.empty()) {
      set(as_file, pem.file.c_str());
    }
  }

  void secure(const ClientOptions& options) {
    set_pem(options.authority, CURLOPT_CAINFO_BLOB, CURLOPT_CAINFO);
    if (!options.authority.text.empty() || !options.authority.file.empty()) {
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    set_pem(options.certificate, CURLOPT_SSLCERT_BLOB, CURLOPT_SSLCERT);
    set_pem(options.key, CURLOPT_SSLKEY_BLOB, CURLOPT_SSLKEY);
    set(CURLOPT_SSL_VERIFYPEER, options.verify ? 1L : 0L);
    set(CURLOPT_SSL_VERIFYHOST, options.verify ? 2L : 0L);
    if (options.kerberos) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE);
      set(CURLOPT_USERPWD, ":");
    }
    if (!options.proxy) set(CURLOPT_PROXY, "");
    // The newer options, which take names, are not in every libcurl that a wheel meets.
    const long web = CURLPROTO_HTTP | CURLPROTO_HTTPS;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    set(CURLOPT_PROTOCOLS, web);
    set(CURLOPT_REDIR_PROTOCOLS, request_.url.starts_with("https:") ? long{CURLPROTO_HTTPS} : web);
#pragma GCC diagnostic pop
  }

  void add_header(const std::string& line) {
    if (line.find_first_of("\r\n") != std::string::npos) {
      throw InputError("the HTTP header " + line.substr(0, line.find(':')) + " holds a line break");
    }
    curl_slist* longer = curl().append(headers_, line.c_str());
    if (longer == nullptr) throw std::bad_alloc();
    headers_ = longer;
  }

  void describe_request() {
    set(CURLOPT_URL, request_.url.c_str());
    set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    const bool bodiless = request_.method == "GET" || request_.method == "DELETE";
    if (request_.method == "HEAD") {
      set(CURLOPT_NOBODY, 1L);
    } else if (request_.large_body.size > 0) {
      set(CURLOPT_UPLOAD, 1L);
      set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(request_.large_body.size));
      set(CURLOPT_UPLOAD_BUFFERSIZE, 512L << 10);
      set(CURLOPT_READFUNCTION, &Transfer::give);
      set(CURLOPT_READDATA, this);
      set(CURLOPT_SEEKFUNCTION, &Transfer::rewind);
      set(CURLOPT_SEEKDATA, this);
    } else if (!request_.body.empty() || !bodiless) {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
      set(CURLOPT_POSTFIELDS, request_.body.empty() ? "" : request_.body.data());
      set(CURLOPT_POSTREDIR, long{CURL_REDIR_POST_ALL});
    }
    for (const std::string& line : request_.headers) add_header(line);
    if (!request_.bearer_token.empty()) {
      add_header("Authorization: Bearer " + request_.bearer_token);
    }
    // Unless the request has its own, these take away the ones that libcurl would add.
    add_header("Content-Type:");
    add_header("Expect:");
    set(CURLOPT_HTTPHEADER, headers_);
    set(CURLOPT_USERAGENT, "hibana");
    // Over HTTP/2, libcurl 7.88 loses a refusal after which the server hangs up, as Kubernetes
    // does.
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_FOLLOWLOCATION, request_.follow_redirects ? 1L : 0L);
    set(CURLOPT_MAXREDIRS, 5L);
    set(CURLOPT_CONNECTTIMEOUT, long{request_.connect_seconds});
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, long{request_.silence_seconds});
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_BUFFERSIZE, 256L << 10);
  }

  static std::size_t take(char* bytes, std::size_t /*one*/, std::size_t size, void* transfer) {
    auto& self = *static_cast<Transfer*>(transfer);
    try {
      if (self.sink_ && self.get<long>(CURLINFO_RESPONSE_CODE) / 100 == 2) {
        self.response_.size += size;
        self.had_enough_ = !self.sink_({bytes, size});
      } else {
        self.response_.body.append(bytes, size);
      }
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
    return self.had_enough_ || self.thrown_ ? size + 1 : size;
  }

  static std::size_t give(char* room, std::size_t /*one*/, std::size_t size, void* transfer) {
    auto& self = *static_cast<Transfer*>(transfer);
    try {
      const std::size_t given = self.request_.large_body.read_at(self.given_, {room, size});
      self.given_ += given;
      return given;
    } catch (...) {
      self.thrown_ = std::current_exception();
      return CURL_READFUNC_ABORT;
    }
  }

  static int rewind(void* transfer, curl_off_t offset, int /*from_start*/) {
    static_cast<Transfer*>(transfer)->given_ = static_cast<std::uint64_t>(offset);
    return CURL_SEEKFUNC_OK;
  }

  static int is_stopped(void* transfer, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(transfer)->request_.stop.stop_requested() ? 1 : 0;
  }

  [[noreturn]] void fail(CURLcode code) const {
    const char* last_url = get<char*>(CURLINFO_EFFECTIVE_URL);
    const std::string message = origin_of(last_url != nullptr ? last_url : request_.url.c_str()) +
                                ": " + (cause_[0] != '\0' ? cause_.data() : curl().explain(code));
    if (code == CURLE_ABORTED_BY_CALLBACK) throw Cancelled(message);
    if (is_mistake(code)) throw InputError(message);
    throw Fault(message, get<long>(CURLINFO_REQUEST_SIZE) > 0);
  }

  CURL* handle_;
  const Request& request_;
  const Client::Sink& sink_;
  curl_slist* headers_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  Response response_;
  std::uint64_t given_ = 0;
  bool had_enough_ = false;
  std::exception_ptr thrown_;
};

}  // namespace

Response transfer(CURL* handle, const ClientOptions& options, const Request& request,
                  const Client::Sink& sink) {
  return Transfer(handle, request, sink).run(options);
}

}  // namespace hibana::detail::http
