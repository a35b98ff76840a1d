#pragma once

#include "mapreduce/job_code.h"
#include "scenario/scenario.h"

// Hadoop's own configuration files.
namespace mrlab {

// Adds the properties of a *-site.xml or a job's _conf.xml. A mistake is reported with its line.
void read_hadoop_xml(const Path& file, Settings& properties);

// With each ${name} replaced by that property, if there is one.
std::string expanded(std::string value, const Settings& properties);

// Changes the scenario's cluster and settings to what the files in a HADOOP_CONF_DIR say.
void read_site_files(const Path& folder, Scenario& scenario);

}  // namespace mrlab
