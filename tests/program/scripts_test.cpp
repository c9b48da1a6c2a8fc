#include <atomic>

#include <fmt/format.h>

#include "program/local_server.hpp"
#include "support/support.hpp"

namespace sensedrift::testing {
namespace {

TEST(SetUp, TakesMicromambaFromItsReleaseOnlyIfItsHashIsRight) {
  const Scratch scratch;
  const std::string program = "#!/bin/sh\necho \"$@\" >&2; mkdir -p \"$4\"\n";
  scratch.write("release", program);
  scratch.write("packages.yml", "channels:\n  - conda-forge\ndependencies:\n  - eigen=5.0.1\n  - hdf5=2.2.0=nompi*\n");
  const auto digest = succeed(scratch.path(), "sha256sum release");
  std::atomic<bool> damaged = true;
  const LocalServer server{[&](const std::string& head) {
    if (head.contains("/micromamba-linux-64.sha256 ")) {
      return LocalServer::response("200 OK", "", digest);
    }
    return LocalServer::response("200 OK", "", damaged ? "rubbish" : program);
  }};
  const auto script = fmt::format(R"sh(mkdir -p tools
    for tool in awk chmod curl cut dirname mkdir mv rm sha256sum touch; do ln -sf "$(type -P $tool)" tools/; done
    export PATH=$PWD/tools no_proxy=127.0.0.1 SENSEDRIFT_MICROMAMBA_RELEASES={}
    root='{}' cache=$PWD/cache; source "$root/scripts/environment.sh"; environment mine packages.yml)sh",
                                  server.url(), source_folder().string());

  const auto refused = shell(scratch.path(), script);
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr("is damaged"));
  EXPECT_TRUE(fs::is_empty(scratch / "cache/bin"));

  damaged = false;
  const auto accepted = shell(scratch.path(), script);
  EXPECT_THAT(accepted.err, HasSubstr("--channel conda-forge eigen=5.0.1 hdf5=2.2.0=nompi*\n"));
  EXPECT_THAT(accepted.out, StartsWith((scratch / "cache/environments/mine-").string()));
  EXPECT_THAT(shell(scratch.path(), script).err, IsEmpty());
}

TEST(Floors, AreCheckedForModulesAndLibraries) {
  const auto check = [](const std::string& file, const std::string& line) {
    const Scratch scratch;
    scratch.write(file, line + "\n");
    return shell(scratch.path(), (source_folder() / "scripts/check-floors.sh").string());
  };
  EXPECT_EQ(check("src/store/a.cpp", "#include \"sensedrift/io/xml.hpp\"\n#include <highfive/highfive.hpp>").status, 0);
  for (const auto& [file, line] : {std::pair{"src/io/a.cpp", "#include \"sensedrift/store/hdf5.hpp\""},
                                   {"include/sensedrift/plan/a.hpp", "#include <sensedrift/senses/judge.hpp>"},
                                   {"src/senses/a.cpp", "#include \"encoder/cpu/linear.hpp\""},
                                   {"src/pipeline/a.cpp", "#include <mpi.h>"},
                                   {"jobs/a.cpp", "#include <ATen/ATen.h>"},
                                   {"src/novel/a.cpp", "#include <string>"}}) {
    const auto outcome = check(file, line);
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_THAT(outcome.out, HasSubstr(file));
  }
}

}  // namespace
}  // namespace sensedrift::testing
