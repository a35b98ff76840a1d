#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <span>
#include <string>
#include <utility>

#include "java/jvm.h"
#include "mapreduce/key_rules.h"

namespace mrlab::java {

// Has an attempt's JVM rank and show the keys and values of types that only it knows.
class KeyService {
 public:
  // While it lives, a text that is missing is fetched together with those of all the pairs among these
  // entries.
  class Expecting {
   public:
    Expecting(KeyService& service, std::string_view entries)
        : service_(service), before_(std::exchange(service.expected_, entries)) {}
    Expecting(const Expecting&) = delete;
    Expecting& operator=(const Expecting&) = delete;
    ~Expecting() { service_.expected_ = before_; }

   private:
    KeyService& service_;
    std::string_view before_;
  };

  explicit KeyService(Jvm& jvm) : jvm_(jvm) {}

  KeyRules::Ranking rank(std::span<const Bytes> keys);
  void append_text(bool is_key, Bytes bytes, ByteBuffer& out);
  // The map's records and output need no more texts.
  void stop_describing();

 private:
  struct Texts {
    absl::flat_hash_map<std::string, std::string> of_bytes;
    std::size_t size = 0;
  };

  Reader ask(Writer question, std::span<const Bytes> items);
  void fetch_texts(bool is_key, Bytes wanted);

  Jvm& jvm_;
  std::string_view expected_;
  std::array<Texts, 2> texts_;  // of values, and of keys
};

}  // namespace mrlab::java
