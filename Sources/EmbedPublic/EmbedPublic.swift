import Foundation
import PackagePlugin

/// Puts `Public/` inside the binary as string literals, which compile in seconds where `.embedInCode` takes minutes.
@main
struct EmbedPublic: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) -> [Command] {
    let package = context.package.directoryURL
    let output = context.pluginWorkDirectoryURL
    return [
      .prebuildCommand(
        displayName: "Embedding Public",
        executable: URL(filePath: "/bin/sh"),
        arguments: [
          package.appending(path: "Sources/EmbedPublic/embed.sh").path,
          package.appending(path: "Public").path,
          output.appending(path: "PublicFiles.swift").path,
        ],
        outputFilesDirectory: output)
    ]
  }
}
