package dev.weir.samples.flashsale;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.StoreUnavailableException;
import dev.weir.Weir;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the sale on loopback. It counts in the Redis that WEIR_REDIS names, or in memory. */
public final class SaleServer {
  private static final Pattern PURCHASE =
      Pattern.compile("PUT /buyers/([\\w-]{1,64})/purchases/([\\w-]{1,64})");

  private final Sale sale;

  private SaleServer(Sale sale) {
    this.sale = sale;
  }

  /** Takes the port, which is 8080 by default. */
  public static void main(String[] arguments) throws IOException {
    int port = arguments.length == 0 ? 8080 : Integer.parseInt(arguments[0]);
    Weir weir = Weir.builder().timeout(Duration.ofSeconds(5)).build();
    try {
      listen(port, new SaleServer(new Sale(weir)));
    } catch (IOException | StoreUnavailableException e) {
      weir.close();
      throw e;
    }
    // Closing sends the views that are still buffered.
    Runtime.getRuntime().addShutdownHook(new Thread(weir::close));
    System.err.println("The sale is open on port " + port);
  }

  private static void listen(int port, SaleServer pages) throws IOException {
    // The JDK's server writes a head and a body apart, and the body would wait for an ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/", pages::handle);
    server.setExecutor(Executors.newFixedThreadPool(32));
    server.start();
  }

  private void handle(HttpExchange exchange) throws IOException {
    String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    Matcher purchase = PURCHASE.matcher(request);
    try {
      if (purchase.matches()) {
        answer(exchange, sale.buy(purchase.group(1), purchase.group(2)));
      } else if (request.equals("GET /")) {
        answer(exchange, 200, sale.view());
      } else {
        answer(exchange, 404, "try GET / or PUT /buyers/alice/purchases/1");
      }
    } catch (StoreUnavailableException e) {
      // The unit may have been taken. The same request finds out, and takes no other.
      answer(exchange, 503, "send the same request again");
    }
  }

  private static void answer(HttpExchange exchange, Sale.Outcome outcome) throws IOException {
    if (outcome instanceof Sale.Sold sold) {
      answer(exchange, 201, "order " + sold.orderId());
    } else if (outcome instanceof Sale.Refused refused) {
      answer(exchange, 409, refused.reason());
    } else if (outcome instanceof Sale.TooFast tooFast) {
      long seconds = tooFast.retryAfter().plusMillis(999).toSeconds();
      exchange.getResponseHeaders().set("Retry-After", Long.toString(seconds));
      answer(exchange, 429, "too many attempts");
    }
  }

  private static void answer(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = (text + "\n").getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
