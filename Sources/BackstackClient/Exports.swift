// Screens, routers and commands are part of this library's interface, so one import brings both.
@_exported import BackstackCore
