#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "filesystem/file_system.h"
#include "java/protocol.h"
#include "mapreduce/spool.h"

namespace mrlab::java {

// Answers the HDFS calls of a program's JVMs, and notes what they read and write. Jobs are staged in an HDFS
// apart, which goes with this. Safe to use from several threads.
class FileService {
 public:
  struct StoredFile {
    FileStatus status;
    ContentPtr content;
    Replicas replicas;
  };
  // The path of a file that the program wrote. It follows renames, and is empty once the file has gone.
  using Trail = std::shared_ptr<std::string>;

  // The calls of one JVM.
  class Client {
   public:
    explicit Client(FileService& service) : service_(service) {}

    // Returns the reply, if the call has one.
    std::optional<Writer> serve(Message call);
    // Since the last time.
    std::vector<Trail> take_written();

   private:
    struct Output {
      Trail trail;
      std::vector<Spool::Piece> pieces;
    };

    void open(const std::string& path, Writer& answer);
    void read(Reader& call, Writer& answer);
    void create(const std::string& path, Reader& call, Writer& answer);
    void write(Kind kind, Reader& call);

    FileService& service_;
    std::int64_t last_handle_ = 0;
    std::map<std::int64_t, ContentPtr> inputs_;
    std::map<std::int64_t, Output> outputs_;
    std::vector<Trail> written_;
  };

  FileService(FileSystem& files, const Scenario& site, const Path& scratch_folder);

  FileSystem& volume_of(std::string_view path);
  // Fails unless it is a file.
  StoredFile stored(const std::string& path);
  // Whether it was there before the program started.
  bool was_given(const FileStatus& file);
  // The given files that have been opened since the last time, as they were then.
  std::map<std::string, StoredFile> take_opened();
  std::string path_of(const Trail& trail);

 private:
  void serve_by_path(Kind kind, const std::string& path, Reader& call, Writer& answer);
  void locate(const std::string& path, Reader& call, Writer& answer);
  // An empty `to` ends the trails.
  void move_trails(const std::string& from, const std::string& to);

  FileSystem& files_;
  FileSystem staging_;
  Topology topology_;
  std::shared_ptr<Spool> spool_;

  std::mutex mutex_;
  std::set<std::int64_t> created_ids_;
  std::set<std::int64_t> opened_ids_;
  std::map<std::string, StoredFile> opened_;
  std::multimap<std::string, Trail> trails_;
};

}  // namespace mrlab::java
