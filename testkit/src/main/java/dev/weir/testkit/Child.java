package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A process that a test started, with its output kept. It ends with the test's JVM at latest. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;
  private final Thread reaper;

  private Child(List<String> command, Map<String, String> environment) throws IOException {
    out = Files.createTempFile("weir-", ".out");
    err = Files.createTempFile("weir-", ".err");
    out.toFile().deleteOnExit();
    err.toFile().deleteOnExit();
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().keySet().removeAll(List.of("WEIR_REDIS", "JAVA_TOOL_OPTIONS"));
    builder.environment().putAll(environment);
    process = builder.start();
    reaper = new Thread(this::kill);
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  /** Starts a command with some variables added to the environment. */
  public static Child start(List<String> command, Map<String, String> environment) {
    try {
      return new Child(command, environment);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot start " + command.get(0) + "; is it on PATH?", e);
    }
  }

  /** Starts a main class on this JVM's own Java and class path. */
  public static Child java(List<String> options, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return start(command, Map.of());
  }

  /** What it has written to standard output so far. */
  public String out() {
    return read(out);
  }

  /** What it has written to standard error so far. */
  public String err() {
    return read(err);
  }

  /** Whether it is still running. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Its process id. */
  public long pid() {
    return process.pid();
  }

  /** Sends a line to its standard input. */
  public void tell(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a condition. If it never holds, or the process ends first, fails with the output. */
  public void await(String what, BooleanSupplier condition) {
    try {
      Await.until(what, () -> condition.getAsBoolean() || !process.isAlive());
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + "\n" + out() + err(), e);
    }
    if (!condition.getAsBoolean()) {
      throw new AssertionError("the process ended before " + what + "\n" + out() + err());
    }
  }

  /** Waits for it to end by itself, and gives its exit code. */
  public int exitCode() {
    await("the process ends", () -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends a signal such as STOP, CONT or TERM. */
  public void signal(String name) {
    try (Child kill = start(List.of("sh", "-c", "kill -" + name + " " + pid()), Map.of())) {
      if (kill.exitCode() != 0) {
        throw new AssertionError(kill.err());
      }
    }
  }

  /** Ends it and what it started, as kill -9 does. */
  public void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
