#pragma once

#include <map>
#include <set>
#include <string>

#include "java/file_service.h"
#include "simulation/job_chain.h"

namespace mrlab {

// Keeps a chain's files in step with the HDFS that a Java program changes as it likes.
class JavaFiles {
 public:
  // A scratch HDFS is first given the chain's input.
  JavaFiles(JobChain& chain, FileSystem& files, java::FileService& service, bool is_scratch);

  // The file as it is now, added to the chain's if it is new.
  FileId know(const std::string& path);
  // Adds the files that the program was given and has opened, since a repeat will need them.
  void note_opened();
  // Keeps a staged file, or all in a staged folder, as a side file of this name.
  void keep_shipped(const std::string& name, const std::string& staged_path);
  // For a file that the job is about to be played writing.
  PartFile part_file(const std::string& path);
  // A job commits before it is played. Of these files, removes those that a fault then kept it from writing.
  void remove_unplayed(const std::vector<std::string>& committed);
  // After the job was played: puts the replicas of its files where it wrote them. `folder` is its output.
  void note_played(FileId first_file, const std::string& folder);
  FinishedRun finish();

 private:
  struct Known {
    std::int64_t id_in_hdfs;
    std::int64_t size;
    FileId id;
  };

  FileId adopt(const std::string& path, const java::FileService::StoredFile& file);
  void mark_output(const std::string& folder);

  JobChain& chain_;
  FileSystem& files_;
  java::FileService& service_;
  bool is_scratch_;
  std::map<std::string, Known> known_;
  std::map<FileId, FileUse> uses_;  // of all but intermediate files
  std::set<std::string> given_names_;
  std::string last_output_;
  std::vector<FileId> last_output_files_;
};

}  // namespace mrlab
