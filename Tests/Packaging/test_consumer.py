"""An app's package gets the client, and nothing of the server, from this project's git URL."""

from Packaging.using import output_of

MANIFEST = """// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Consumer",
  platforms: [.iOS(.v17), .macOS(.v14)],
  dependencies: [.package(url: "GIT_URL", from: "1.0.0")],
  targets: [
    .executableTarget(name: "Consumer", dependencies: [.product(name: "BackstackClient", package: "backstack")])
  ]
)
"""


def test_a_separate_package_builds_the_client_alone(git_url, tmp_path):
    # By version, since only then does SwiftPM refuse a dependency that has unsafe flags.
    output_of("git", "--git-dir", git_url.removeprefix("file://"), "update-ref", "refs/tags/1.0.0", "main")
    package = tmp_path / "Consumer"
    (package / "Sources/Consumer").mkdir(parents=True)
    (package / "Package.swift").write_text(MANIFEST.replace("GIT_URL", git_url))
    (package / "Sources/Consumer/main.swift").write_text("import BackstackClient\n")

    # SwiftPM hides a dependency's compiler warnings; `make debug` makes those errors.
    printed = output_of("swift", "build", "--disable-dependency-cache", cwd=package)

    assert "warning" not in printed
    built = package / ".build/debug"
    compiled = {file.relative_to(built).parts[0] for file in built.glob("*.build/**/*.o")}
    assert compiled == {"BackstackClient.build", "BackstackCore.build", "Consumer.build"}
    linked = output_of("readelf", "--dynamic", built / "Consumer")
    assert "libswiftCore" in linked
    assert [name for name in ("curl", "microhttpd", "pq", "sodium", "sqlite", "yaml") if f"[lib{name}" in linked] == []
