#include "java/key_service.h"

namespace mrlab::java {
namespace {

constexpr std::size_t most_text_bytes = 16 << 20;

absl::string_view for_lookup(Bytes bytes) { return {bytes.data(), bytes.size()}; }

std::uint32_t take_short_number(Reader& message) { return load_bytes<std::uint32_t>(message.take(4).data()); }

}  // namespace

Reader KeyService::ask(Writer question, std::span<const Bytes> items) {
  question.number(std::ssize(items));
  for (const Bytes item : items)
    copy_bytes(store_bytes(question.extend(4 + item.size()).data(), static_cast<std::uint32_t>(item.size())),
               item);
  jvm_.keys_lane().send(question.finish());
  return jvm_.expect(jvm_.keys_lane(), {Kind::answer}).body;
}

KeyRules::Ranking KeyService::rank(std::span<const Bytes> keys) {
  Reader answer = ask(Writer(Kind::rank), keys);
  KeyRules::Ranking ranking{{}, static_cast<int>(answer.number())};
  ranking.ranks.resize(keys.size());
  for (std::uint32_t& rank : ranking.ranks) rank = take_short_number(answer);
  return ranking;
}

void KeyService::stop_describing() { ask(Writer(Kind::stop_describing), {}); }

void KeyService::fetch_texts(bool is_key, Bytes wanted) {
  Texts& texts = texts_[is_key ? 1 : 0];
  if (texts.size > most_text_bytes) texts = {};
  std::vector<Bytes> missing;
  const auto want = [&](Bytes bytes) {
    if (texts.of_bytes.try_emplace(for_lookup(bytes)).second) missing.push_back(bytes);
  };
  want(wanted);
  for (std::string_view rest = expected_; !rest.empty();) {
    if (const Entry entry = Entry::take(rest); entry.tag >= 0) want(is_key ? entry.key : entry.value);
  }
  Reader answer = ask(std::move(Writer(Kind::describe).number(static_cast<int>(is_key))), missing);
  for (const Bytes bytes : missing) {
    const std::string_view text = answer.take(take_short_number(answer));
    texts.of_bytes[for_lookup(bytes)] = text;
    texts.size += 2 * sizeof(std::string) + bytes.size() + text.size();
  }
}

void KeyService::append_text(bool is_key, Bytes bytes, ByteBuffer& out) {
  const auto& known = texts_[is_key ? 1 : 0].of_bytes;
  if (!known.contains(for_lookup(bytes))) fetch_texts(is_key, bytes);
  out.append(known.at(for_lookup(bytes)));
}

}  // namespace mrlab::java
