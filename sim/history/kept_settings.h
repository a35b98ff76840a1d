#pragma once

#include <string>
#include <vector>

#include "history/real_job.h"
#include "mapreduce/job_settings.h"

// A job's configuration holds passwords and keys under names that no list could cover. So a recording keeps
// only settings that are known to be harmless.
namespace mrlab::history {

// The job's classes, and those of the settings that mrlab models which differ from its defaults.
std::vector<RealSetting> kept_settings(const Settings& configuration);

// Takes the values of settings that look secret out of the job's name and messages, which may quote them.
void withhold_secrets(RealJob& job);

// The settings that mrlab models, of a real job's recording.
Configuration configuration_of(const Recording& job);
// Empty if it was not kept.
std::string setting_of(const Recording& job, std::string_view name);

}  // namespace mrlab::history
