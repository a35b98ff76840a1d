#pragma once

#include "base/file.h"
#include "mapreduce/job_code.h"
#include "mapreduce/job_settings.h"

namespace mrlab::java {

// With sizes in bytes.
Settings values_for_hadoop(const Configuration& site);
std::string hadoop_xml(const Settings& values);

// Writes the *-site.xml files from which Hadoop's classes get the cluster's and the scenario's settings.
void write_site_files(const Configuration& site, const Path& folder);

// Those of a submitted job's settings that are for mrlab to act on. Fails on a wrong value.
Configuration engine_configuration(const Settings& job);

}  // namespace mrlab::java
