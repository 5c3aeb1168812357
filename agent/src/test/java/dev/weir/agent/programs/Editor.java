package dev.weir.agent.programs;

import dev.weir.agent.Attempts;
import dev.weir.annotation.RateLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Spends a limit, writes new rules, and prints how many calls passed before and after. */
public final class Editor {
  @RateLimit(name = "edited", value = "2/d", key = "global")
  static void work() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.println(Attempts.admitted(Editor::work));
    Files.writeString(Path.of(arguments[0]), arguments[1]);
    int more = 0;
    for (int tries = 0; more == 0 && tries < 600; tries++) {
      Thread.sleep(100);
      more = Attempts.admitted(Editor::work);
    }
    System.out.println(more + Attempts.admitted(Editor::work));
  }
}
