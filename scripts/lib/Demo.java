import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What scripts/demo does after the build. Its arguments are the project's directory, "once" or
 * "serve", and a Redis URL that is empty for the memory store.
 */
final class Demo {
  private static final int LIMIT = 5;
  private static final int REQUESTS = 8;
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration TRAFFIC = Duration.ofHours(1);
  private static final Duration TICK = Duration.ofMillis(50);
  private static final List<Caller> CALLERS =
      List.of(
          new Caller("demo-key-7f3a", "/catalog", 19, 47),
          new Caller("demo-key-c210", "/catalog", 13, 29),
          new Caller("demo-key-94be", "/catalog", 6, 71),
          new Caller("demo-key-5d08", "/api/greeting", 2, 37),
          new Caller("demo-key-e6c1", "/api/greeting", 0.8, 53));
  private static final String ROW = "  %-3s %-7s %-7s %-6s %-10s %-11s %s%n";

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final List<Tomcat> servers = new ArrayList<>();
  private final String token = UUID.randomUUID().toString();
  private final Path sample;
  private final String redis;
  private final Path scratch;
  private volatile boolean stopping;

  private Demo(Path project, String redis) throws IOException {
    this.sample = project.resolve("samples/war");
    this.redis = redis;
    this.scratch = Files.createTempDirectory("weir-demo-");
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Demo demo = new Demo(Path.of(arguments[0]), arguments[2]);
    Runtime.getRuntime().addShutdownHook(new Thread(demo::stop));
    try {
      demo.start();
      demo.show();
      if (arguments[1].equals("serve")) {
        demo.serve();
      }
    } catch (IOException e) {
      // Ctrl-C reaches the servers too, and their going is then no failure.
      Thread.sleep(200);
      if (!demo.stopping) {
        System.err.println("demo: " + (e.getMessage() == null ? e : e.getMessage()));
        System.exit(1);
      }
    }
  }

  private void start() throws IOException, InterruptedException {
    boolean shared = !redis.isEmpty();
    if (shared) {
      requireRedis();
    }
    System.out.println(shared ? "Starting two Tomcats..." : "Starting Tomcat...");
    for (String name : shared ? List.of("A", "B") : List.of("A")) {
      launch(name);
    }
    for (Tomcat server : servers) {
      String line = server.awaitStartUpLine();
      System.out.printf("  %s  %s  %s%n", server.name(), server.url(), line);
    }
    for (Tomcat server : servers) {
      // A cold JVM may miss the deadline of its first call to Redis, and then counts locally.
      greet(server, "warm-up-" + UUID.randomUUID());
    }
  }

  /** Weir would carry on without Redis, and the demo would then show two separate limits. */
  private void requireRedis() throws IOException {
    try (Socket socket = new Socket()) {
      URI url = URI.create(redis);
      if (url.getHost() == null) {
        throw new IllegalArgumentException();
      }
      int port = url.getPort() < 0 ? 6379 : url.getPort();
      try {
        socket.connect(new InetSocketAddress(url.getHost(), port), 5_000);
      } catch (IOException e) {
        throw new IOException("no Redis answers at " + url.getHost() + ":" + port, e);
      }
    } catch (IllegalArgumentException e) {
      throw new IOException("--redis needs a URL, such as redis://127.0.0.1:6379", e);
    }
  }

  private void show() throws IOException, InterruptedException {
    // A new key each run, so that counts left in Redis by the last one do not matter.
    String apiKey = "demo-" + UUID.randomUUID().toString().substring(0, 8);
    System.out.printf("%nWEB-INF/weir.yaml allows each API key %d requests a minute.%n", LIMIT);
    System.out.printf("Sending %d times: GET /api/greeting, X-Api-Key: %s%n%n", REQUESTS, apiKey);
    System.out.printf("%22s%s%n", "", "------ X-RateLimit- ------");
    System.out.printf(ROW, "#", "Server", "Status", "Limit", "Remaining", "Reset", "Retry-After");
    List<HttpResponse<String>> refusals = new ArrayList<>();
    for (int i = 0; i < REQUESTS; i++) {
      Tomcat server = servers.get(i % servers.size());
      HttpResponse<String> response = greet(server, apiKey);
      printRow(i + 1, server, response);
      if (response.statusCode() == 429) {
        refusals.add(response);
      }
    }
    if (refusals.size() != REQUESTS - LIMIT) {
      throw new IOException(
          "expected " + (REQUESTS - LIMIT) + " refusals. The log:\n" + servers.get(0).log());
    }
    printInFull(refusals.get(0));
  }

  private static void printRow(int number, Tomcat server, HttpResponse<String> response) {
    List<Object> cells = new ArrayList<>(List.of(number, server.name(), response.statusCode()));
    Stream.of("X-RateLimit-Limit", "X-RateLimit-Remaining", "X-RateLimit-Reset", "Retry-After")
        .forEach(header -> cells.add(response.headers().firstValue(header).orElse("-")));
    System.out.printf(ROW, cells.toArray());
  }

  private static void printInFull(HttpResponse<String> refusal) {
    System.out.printf("%nThe first refusal in full:%n%n  HTTP/1.1 429%n");
    refusal
        .headers()
        .map()
        .forEach((name, all) -> System.out.println("  " + name + ": " + all.get(0)));
    System.out.printf("%n  %s%n%n", refusal.body().strip());
  }

  private void serve() throws IOException, InterruptedException {
    System.out.println("Still serving. Try:");
    servers.forEach(server -> System.out.println("  curl -i " + server.url() + "/api/greeting"));
    System.out.println("Watch an hour of light traffic on the admin page:");
    for (Tomcat server : servers) {
      System.out.printf("  %s  %s%n", server.name(), server.adminUrl());
    }
    System.out.println("To block, override or reset a key there, give the token " + token);
    System.out.println("Press Ctrl-C to stop.");
    CompletableFuture<?>[] exits =
        servers.stream()
            .map(server -> server.process().onExit().thenApply(process -> server))
            .toArray(CompletableFuture[]::new);
    CompletableFuture<Object> exit = CompletableFuture.anyOf(exits);
    sendTrafficUntil(exit);
    Tomcat ended = (Tomcat) exit.join();
    throw new IOException("Tomcat " + ended.name() + " ended. Its log:\n" + ended.log());
  }

  /** One request at a time, and at most one for each caller in a tick. */
  private void sendTrafficUntil(CompletableFuture<?> exit) throws InterruptedException {
    Random random = new Random();
    for (long tick = 0; tick < TRAFFIC.dividedBy(TICK) && !exit.isDone(); tick++) {
      for (Caller caller : CALLERS) {
        if (random.nextDouble() < caller.chanceAt(tick)) {
          try {
            get(servers.get(random.nextInt(servers.size())), caller.path(), caller.apiKey());
          } catch (IOException e) {
            // A server that has ended is reported with its log, once its exit is seen.
            break;
          }
        }
      }
      Thread.sleep(TICK.toMillis());
    }
  }

  private HttpResponse<String> greet(Tomcat server, String apiKey)
      throws IOException, InterruptedException {
    return get(server, "/api/greeting", apiKey);
  }

  private HttpResponse<String> get(Tomcat server, String path, String apiKey)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.url() + path))
            .header("X-Api-Key", apiKey)
            .timeout(PATIENCE)
            .build();
    return client.send(request, HttpResponse.BodyHandlers.ofString());
  }

  /** It holds the lock of {@link #stop}, so that no server starts unseen by it. */
  private synchronized void launch(String name) throws IOException {
    if (!stopping) {
      servers.add(Tomcat.launch(name, sample, scratch.resolve(name), redis, token));
    }
  }

  private synchronized void stop() {
    stopping = true;
    servers.forEach(server -> server.process().destroyForcibly().onExit().join());
    try (Stream<Path> files = Files.walk(scratch)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      System.err.println("demo: could not remove " + scratch);
    }
    if (!servers.isEmpty()) {
      System.out.println("Stopped.");
    }
  }

  /** A client whose traffic rises to a peak and ebbs away again, in waves. */
  private record Caller(String apiKey, String path, double peakPerSecond, int waveSeconds) {
    double chanceAt(long tick) {
      double tickSeconds = TICK.toMillis() / 1000.0;
      double swell = Math.sin(Math.PI * tick * tickSeconds / waveSeconds);
      return peakPerSecond * tickSeconds * (0.2 + 0.8 * swell * swell);
    }
  }

  /** A Tomcat that runs the sample WAR, with all its files in a directory of its own. */
  private record Tomcat(String name, String url, Process process, Path console) {
    static Tomcat launch(String name, Path sample, Path base, String redis, String token)
        throws IOException {
      Path home = sample.resolve("target/tomcat");
      for (String directory : List.of("conf", "temp", "webapps")) {
        Files.createDirectories(base.resolve(directory));
      }
      Files.copy(home.resolve("conf/web.xml"), base.resolve("conf/web.xml"));
      Files.copy(sample.resolve("src/tomcat/server.xml"), base.resolve("conf/server.xml"));
      Files.copy(sample.resolve("target/weir-sample-war.war"), base.resolve("webapps/ROOT.war"));

      int port = freePort();
      Path console = base.resolve("console.log");
      ProcessBuilder builder =
          new ProcessBuilder("sh", home.resolve("bin/catalina.sh").toString(), "run")
              .redirectErrorStream(true)
              .redirectOutput(console.toFile());
      Map<String, String> environment = builder.environment();
      environment.keySet().removeAll(List.of("WEIR_REDIS", "CATALINA_TMPDIR", "CATALINA_PID"));
      environment.put("WEIR_TOKEN", token);
      environment.put("JRE_HOME", System.getProperty("java.home"));
      environment.put("CATALINA_HOME", home.toString());
      environment.put("CATALINA_BASE", base.toString());
      environment.put(
          "CATALINA_OPTS", "-XX:TieredStopAtLevel=1 -Duser.language=en -Dhttp.port=" + port);
      if (!redis.isEmpty()) {
        environment.put("WEIR_REDIS", redis);
      }
      return new Tomcat(name, "http://127.0.0.1:" + port, builder.start(), console);
    }

    /** Waits until it serves, and gives the line in which Weir says where it counts. */
    String awaitStartUpLine() throws IOException, InterruptedException {
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!log().contains("Server startup in")) {
        if (!process.isAlive() || System.nanoTime() - deadline > 0) {
          throw notStarted();
        }
        Thread.sleep(50);
      }
      List<String> lines = log().lines().filter(line -> line.contains("counting in")).toList();
      if (lines.isEmpty() || log().contains("SEVERE")) {
        throw notStarted();
      }
      return lines.get(0).replaceFirst("^INFO: ", "");
    }

    String adminUrl() throws IOException {
      Matcher line = Pattern.compile("admin page is at (\\S+)").matcher(log());
      if (!line.find()) {
        throw notStarted();
      }
      return line.group(1);
    }

    String log() throws IOException {
      return new String(Files.readAllBytes(console), UTF_8);
    }

    private IOException notStarted() throws IOException {
      return new IOException("the sample did not start in Tomcat. Its log:\n" + log());
    }

    private static int freePort() throws IOException {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      }
    }
  }
}
