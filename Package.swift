// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Backstack",
  platforms: [.iOS(.v17), .macOS(.v14)],
  targets: [
    .target(name: "Platform"),
    .target(name: "HTTPServer", dependencies: ["CMicrohttpd", "Platform"]),
    .systemLibrary(name: "CMicrohttpd"),
    .testTarget(name: "HTTPServerTests", dependencies: ["HTTPServer"]),
  ]
)
