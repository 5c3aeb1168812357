package dev.weir.internal.bench;

import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A forked Tomcat, and the requests a second that wrk has had from it. */
final class Server implements AutoCloseable {
  private static final Pattern RATE = Pattern.compile("Requests/sec:\\s+(\\S+)");

  final Door door;
  private final List<Double> rates = new ArrayList<>();
  private final String url;
  private final Child tomcat;

  Server(Door door) throws IOException {
    int port = Ports.free();
    this.door = door;
    this.url = "http://127.0.0.1:" + port + "/hello";
    this.tomcat = door.start(port);
  }

  /** Waits for a 200, which bears Weir's headers just where Weir should be at work. */
  void verify() throws IOException {
    tomcat.await("Tomcat listens", () -> tomcat.out().contains("ready"));
    HttpURLConnection get =
        (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    get.setInstanceFollowRedirects(false);
    if (get.getResponseCode() != 200
        || door.sendsHeaders() != (get.getHeaderField("X-RateLimit-Limit") != null)) {
      throw new IllegalStateException(
          "VOID: " + door.title + " answered " + get.getHeaderFields() + "\n" + tomcat.err());
    }
    get.disconnect();
  }

  /** Requests a second. A refusal or an error is cheap, so even one voids the run. */
  double load(int seconds) {
    try (Child wrk =
        Child.start(
            List.of("wrk", "-t1", "-c16", "--timeout", "30s", "-d" + seconds + "s", url),
            Map.of())) {
      int exit = wrk.exitCode();
      String report = wrk.out();
      Matcher rate = RATE.matcher(report);
      if (exit != 0 || !rate.find() || report.contains("Non-2xx") || report.contains("errors")) {
        throw new IllegalStateException("VOID: " + door.title + "\n" + report + wrk.err());
      }
      return Double.parseDouble(rate.group(1));
    }
  }

  void measure(int seconds) {
    rates.add(load(seconds));
  }

  Rounds rates() {
    return new Rounds(rates);
  }

  @Override
  public void close() {
    tomcat.close();
  }
}
