package dev.weir.agent.programs;

import java.util.logging.LogManager;

/** Chooses its log manager late, as application servers do. Only the first use of JUL reads it. */
public final class OwnLogging extends LogManager {
  /** Apart from the manager, since to initialize that would start JUL. */
  public static final class Main {
    public static void main(String[] arguments) {
      System.setProperty("java.util.logging.manager", OwnLogging.class.getName());
      Greeter.main(arguments);
      System.out.println(LogManager.getLogManager().getClass().getSimpleName());
    }
  }
}
