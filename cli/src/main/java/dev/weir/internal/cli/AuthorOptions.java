package dev.weir.internal.cli;

import dev.weir.internal.runtime.admin.Authorship;
import picocli.CommandLine.Option;

/** Who does something and why, for the history. */
final class AuthorOptions {
  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the history.")
  private String reason = "";

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "The author; your user name by default.")
  private String who = System.getProperty("user.name", "");

  Authorship authorship() {
    return new Authorship(who, reason);
  }
}
