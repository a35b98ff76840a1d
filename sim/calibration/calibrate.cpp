#include "calibration/calibrate.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "calibration/counted_job.h"
#include "calibration/least_squares.h"
#include "calibration/machines.h"
#include "calibration/milestones.h"
#include "scenario/cluster_fields.h"

namespace mrlab::calibration {
namespace {

using C = ClusterSpec;

constexpr std::array fitted_members = {&C::submit_seconds,      &C::master_start_seconds,
                                       &C::task_start_seconds,  &C::phase_warm_up_seconds,
                                       &C::start_cores,         &C::commit_seconds,
                                       &C::job_commit_seconds,  &C::fetch_latency_seconds,
                                       &C::operation_seconds,   &C::byte_ns,
                                       &C::output_byte_ns,      &C::record_ns,
                                       &C::comparison_ns,       &C::disk_mb_per_second,
                                       &C::link_mbit_per_second};

// Each value is fitted as the logarithm of its ratio to the base's. This much of it counts as one miss.
constexpr double usual_departure = 1.5;
constexpr double slope_step = 0.15;
constexpr int seeds_for_prediction = 16;

// How far off a milestone may be for it to count as one miss.
double tolerance_of(Milestone milestone, double seconds) {
  if (milestone == Milestone::job_time) return 0.03 * seconds + 0.1;
  // A real JVM's compiler and garbage collector count as well.
  if (milestone == Milestone::processor_time) return 0.4 * seconds + 0.5;
  return 0.08 * seconds + 0.2;
}

ClusterSpec moved(const ClusterSpec& base, const Vector& point) {
  ClusterSpec cluster = base;
  for (std::size_t index = 0; index < fitted_members.size(); ++index) {
    const auto member = fitted_members[index];
    const auto& field = *std::ranges::find(cluster_measures, member, &ClusterField<double>::member);
    // Nothing cannot be scaled, and a value at its lowest could not find its way up.
    double least_start = member == &C::output_byte_ns ? 1 : 0.001;
    if (member == &C::start_cores) least_start = 1.3;
    cluster.*member =
        std::clamp(std::max(base.*member, least_start) * std::exp(point[index]), field.lowest, field.highest);
  }
  cluster.uplink_mbit_per_second = std::clamp(
      base.uplink_mbit_per_second * cluster.link_mbit_per_second / base.link_mbit_per_second, 1.0, 1e7);
  return cluster;
}

struct Sample {
  CountedJob work;
  Milestones real;
  int seeds;  // a small job's time depends on where the heartbeats fall
};

Vector misses_of(std::span<const Sample> samples, const ClusterSpec& cluster, const JobSettings& site) {
  Vector misses;
  for (const Sample& sample : samples) {
    std::array<double, milestone_count> means{};
    for (int seed = 1; seed <= sample.seeds; ++seed) {
      const Milestones simulated = milestones_of(sample.work.play(cluster, site, seed));
      for (std::size_t index = 0; index < milestone_count; ++index)
        means[index] += simulated[index].value_or(0) / sample.seeds;
    }
    for (std::size_t index = 0; index < milestone_count; ++index) {
      if (const std::optional<double> real = sample.real[index])
        misses.push_back((means[index] - *real) / tolerance_of(static_cast<Milestone>(index), *real));
    }
  }
  return misses;
}

// From a guess that is far too fast, no small change shows that the job's code is what takes the time.
constexpr std::array first_guesses = {1.0, 30.0};

struct Trial {
  int cores;
  double slowness;
  Minimum result = {};
};

Vector first_point(double slowness) {
  Vector point;
  for (const auto member : fitted_members)
    point.push_back(member == &C::byte_ns || member == &C::record_ns || member == &C::comparison_ns
                        ? std::log(slowness)
                        : 0);
  return point;
}

// More cores than containers would change nothing.
std::vector<int> core_counts_to_try(int most_tasks_on_node) {
  std::vector<int> counts = {1};
  while (counts.back() < 2 * most_tasks_on_node && counts.back() < 1024) counts.push_back(2 * counts.back());
  return counts;
}

double with_three_digits(double value) { return std::stod(fmt::format("{:.3g}", value)); }

}  // namespace

FittedCluster calibrate(std::span<const Recording> jobs, const Scenario& base, std::optional<int> cores,
                        Monitor& monitor) {
  if (base.cluster.scheduler != Scheduler::yarn)
    fail("histories come from YARN, so the base cluster must have that scheduler");
  std::vector<Sample> samples;
  for (const Recording& job : jobs)
    samples.push_back(
        {CountedJob(job), milestones_of(job), std::clamp(100 / count_of(job.work.tasks), 1, 8)});
  const Machines machines = machines_of(jobs);
  FittedCluster fitted{base.cluster, base.configuration};
  fitted.spec.request_delay_seconds = fitted.spec.heartbeat_seconds;
  fitted.spec.nodes = machines.nodes;
  fitted.spec.racks = machines.racks;
  for (const auto& [key, value] : machines.settings) fitted.settings.set(key, value);
  const JobSettings site = JobSettings::from(fitted.settings);

  std::vector<Trial> trials;
  for (const int count : cores ? std::vector{*cores} : core_counts_to_try(machines.most_tasks_on_node)) {
    for (const double slowness : first_guesses) trials.push_back({count, slowness});
  }
  monitor.begin("fitting", std::ssize(trials));
  parallel_for(count_of(trials), platform::core_count(), [&](int index) {
    ClusterSpec start = fitted.spec;
    start.cores = trials[index].cores;
    const auto residuals = [&](const Vector& point) {
      monitor.throw_if_cancelled();
      Vector all = misses_of(samples, moved(start, point), site);
      for (const double departure : point) all.push_back(departure / usual_departure);
      return all;
    };
    trials[index].result = minimize(residuals, first_point(trials[index].slowness), slope_step);
    monitor.advance(1);
  });
  const Trial& best =
      *std::ranges::min_element(trials, {}, [](const Trial& trial) { return trial.result.sum_of_squares; });
  fitted.spec.cores = best.cores;
  fitted.spec = moved(fitted.spec, best.result.point);
  for (const auto& field : cluster_measures)
    fitted.spec.*field.member = with_three_digits(fitted.spec.*field.member);
  return fitted;
}

double predicted_seconds(const Recording& job, const FittedCluster& cluster) {
  const CountedJob work(job);
  double sum = 0;
  for (int seed = 1; seed <= seeds_for_prediction; ++seed)
    sum += to_seconds(work.play(cluster.spec, JobSettings::from(cluster.settings), seed).end);
  return sum / seeds_for_prediction;
}

std::string cluster_file_text(const FittedCluster& cluster, std::string_view comment) {
  std::string text = fmt::format("# {}\n[cluster]\nbase = \"hadoop3\"\n", comment);
  for (const auto& field : cluster_counts)
    text += fmt::format("{} = {}\n", field.key, cluster.spec.*field.member);
  for (const auto& field : cluster_measures)
    text += fmt::format("{} = {}\n", field.key, cluster.spec.*field.member);
  return text + settings_as_toml(cluster.settings);
}

}  // namespace mrlab::calibration
