#include "mapreduce/spool.h"

#include <algorithm>
#include <utility>

namespace mrlab {
namespace {

class PiecesContent : public Content {
 public:
  PiecesContent(std::shared_ptr<Spool> spool, std::vector<Spool::Piece> pieces)
      : spool_(std::move(spool)), pieces_(std::move(pieces)) {
    for (const Spool::Piece& piece : pieces_) starts_.push_back(starts_.back() + piece.size());
  }

  std::int64_t size() const override { return starts_.back(); }

  void read_at(std::int64_t offset, std::span<char> into) const override {
    ByteBuffer buffer;
    for (auto index = std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1; !into.empty();
         ++index) {
      const std::size_t count =
          pieces_[index].load(buffer).copy(into.data(), into.size(), offset - starts_[index]);
      into = into.subspan(count);
      offset = starts_[index + 1];
    }
  }

 private:
  std::shared_ptr<Spool> spool_;
  std::vector<Spool::Piece> pieces_;
  std::vector<std::int64_t> starts_ = {0};
};

}  // namespace

Spool::Piece::Piece(Spool& spool, std::string_view bytes) : spool_(&spool), size_(std::ssize(bytes)) {
  if (spool.memory_left_.fetch_sub(size_) >= size_) {
    memory_ = bytes;
  } else {
    spool.memory_left_ += size_;
    file_offset_ = spool.file_size_.fetch_add(size_);
    spool.file().write_at(file_offset_, bytes);
  }
}

Spool::Piece::Piece(Piece&& other) noexcept
    : spool_(other.spool_),
      memory_(std::move(other.memory_)),
      file_offset_(other.file_offset_),
      size_(std::exchange(other.size_, 0)) {}

Spool::Piece::~Piece() {
  if (!memory_.empty()) {
    spool_->memory_left_ += size_;
  } else if (std::cmp_greater_equal(size_, piece_size)) {
    spool_->file_->discard(file_offset_, size_);
  }
}

std::string_view Spool::Piece::load(ByteBuffer& buffer) const {
  const auto size = static_cast<std::size_t>(size_);
  if (!memory_.empty()) return memory_;
  buffer.clear();
  spool_->file().read_at(file_offset_, {buffer.extend(size), size});
  return buffer.view();
}

const File& Spool::file() {
  const std::scoped_lock lock(opening_);
  if (!file_) file_.emplace(File::create_unnamed(scratch_folder_));
  return *file_;
}

ContentPtr content_of_pieces(std::shared_ptr<Spool> spool, std::vector<Spool::Piece> pieces) {
  return std::make_shared<PiecesContent>(std::move(spool), std::move(pieces));
}

}  // namespace mrlab
