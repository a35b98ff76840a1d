#include "mapreduce/part_writer.h"

namespace mrlab {

PartWriter::PartWriter(std::shared_ptr<Spool> spool, JobCode::Types types, const JobSettings& settings)
    : spool_(std::move(spool)),
      types_(types),
      separator_(settings.output_separator),
      compressor_(Compressor::create(
          output_codec(settings), [this](std::string_view bytes) { pieces_.emplace_back(*spool_, bytes); })) {
}

void PartWriter::write(Bytes key, Bytes value) {
  ++records_;
  const bool has_key = types_.key != &null_type;
  const bool has_value = types_.value != &null_type;
  if (!has_key && !has_value) return;
  types_.key->append_text(key, buffer_);
  if (has_key && has_value) buffer_.append(separator_);
  types_.value->append_text(value, buffer_);
  *buffer_.extend(1) = '\n';
  if (buffer_.size() >= Spool::piece_size) store_buffer();
}

ContentPtr PartWriter::finish() {
  store_buffer();
  compressor_->finish();
  return content_of_pieces(spool_, std::move(pieces_));
}

void PartWriter::store_buffer() {
  compressor_->write(buffer_.view());
  buffer_.clear();
}

}  // namespace mrlab
