#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file.h"

namespace mrlab::java {

// Hadoop's client jars and the libraries that come with them. Fails, saying what to install, if they are not
// there.
std::vector<Path> hadoop_jars();
std::optional<Path> examples_jar();
Path streaming_jar();
bool is_bridge_built();

// The JDK that JAVA_HOME names, or else the one on the PATH, with the bridge.
class Installation {
 public:
  // Fails, saying what to install, unless both are there and Hadoop runs on this JDK.
  Installation();

  // Tells one JDK and one build of the bridge from others.
  const std::string& identity() const { return identity_; }
  // `class_path` comes after the bridge's.
  std::vector<std::string> command(std::vector<std::string> options, const std::string& main_class,
                                   const std::string& class_path = {}) const;
  // For a class of sim/java/client, on Hadoop's jars as they are.
  std::vector<std::string> client_command(std::vector<std::string> options, const std::string& main_class,
                                          const std::string& class_path = {}) const;

 private:
  Path java_;
  std::string identity_;
  std::string class_path_;
};

// The entries of a class path as the user's shell has it, made absolute and with `*` expanded.
std::vector<std::string> expand_class_path(std::string_view class_path);

}  // namespace mrlab::java
