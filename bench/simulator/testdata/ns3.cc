// Chang-Roberts on the bare scheduler of ns-3: events only, with no nodes or packets.
// Arguments: a file of 64-bit IDs, and "unit" or "random". Prints the messages sent and
// the CPU seconds from building the ring to the end of the run.
#include <ns3/simulator.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <vector>

static std::vector<int64_t> ids, lastArrival;
static bool randomDelays;
static uint64_t generator = 1, sent;

static void receive(uint32_t node, int64_t id, bool elected);

static void send(uint32_t node, int64_t id, bool elected) {
  int64_t delay = 1;
  if (randomDelays) {
    generator = generator * 6364136223846793005ULL + 1442695040888963407ULL;
    int64_t now = ns3::Simulator::Now().GetTimeStep();
    lastArrival[node] = std::max(lastArrival[node], now + 1 + int64_t(generator >> 60));
    delay = lastArrival[node] - now;
  }
  sent++;
  ns3::Simulator::Schedule(ns3::TimeStep(delay), &receive, node + 1 == ids.size() ? 0 : node + 1, id, elected);
}

static void receive(uint32_t node, int64_t id, bool elected) {
  if (!elected && id < ids[node]) send(node, id, false);
  else if (elected != (id == ids[node])) send(node, id, true);
}

static void start() {
  for (uint32_t node = 0; node < ids.size(); node++) send(node, ids[node], false);
}

int main(int, char **argv) {
  ids.resize(std::filesystem::file_size(argv[1]) / 8);
  std::ifstream(argv[1], std::ios::binary).read(reinterpret_cast<char *>(ids.data()), ids.size() * 8);
  randomDelays = std::string(argv[2]) == "random";
  std::clock_t began = std::clock();
  lastArrival.resize(ids.size());
  // Sent from inside the run, where ns-3 no longer tracks every Time that is made.
  ns3::Simulator::ScheduleNow(&start);
  ns3::Simulator::Run();
  std::printf("%lu %f\n", sent, double(std::clock() - began) / CLOCKS_PER_SEC);
}
