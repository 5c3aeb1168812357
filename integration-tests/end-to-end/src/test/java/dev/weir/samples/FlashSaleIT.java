package dev.weir.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.samples.harness.FlashSale;
import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Server;
import dev.weir.testkit.Await;
import dev.weir.testkit.Crowd;
import dev.weir.testkit.RedisServer;
import dev.weir.testkit.http.Request;
import dev.weir.testkit.http.Response;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three instances of the flash-sale sample on one Redis. */
class FlashSaleIT {
  private static final int ATTEMPTS = 10_000;
  // The instance that sells to this attempt is killed, and the buyer never sees its reply.
  private static final int FATAL_ATTEMPT = 50;
  // Later attempts wait for the kill, so that it comes while units are left, on any machine.
  private static final int LAST_BEFORE_THE_KILL = 80;

  private final RedisServer redis = RedisServer.start();
  private final List<Server> instances = new CopyOnWriteArrayList<>();
  private final Queue<Response> answers = new ConcurrentLinkedQueue<>();
  private volatile boolean killed;

  @BeforeEach
  void start() {
    Crowd.run(
        3, thread -> instances.add(FlashSale.start(new Jvm().variable("WEIR_REDIS", redis.url()))));
  }

  @AfterEach
  void stop() {
    instances.forEach(Server::close);
    redis.close();
  }

  @Test
  void tenThousandAttemptsBuyExactlyAHundredUnitsThoughAnInstanceIsKilled() {
    oneBuyerGetsTwoUnitsAndTenAttempts();

    AtomicInteger next = new AtomicInteger(answers.size());
    Crowd.run(
        24,
        thread -> {
          for (int n = next.getAndIncrement(); n < ATTEMPTS; n = next.getAndIncrement()) {
            answers.add(attempt(n));
          }
        });

    assertThat(answers).hasSize(ATTEMPTS);
    assertThat(bodies(201)).hasSize(100).doesNotHaveDuplicates();
    assertThat(bodies(409)).filteredOn("sold out"::equals).hasSize(ATTEMPTS - 100 - 8 - 1);
    viewsOutliveAnInstanceThatIsStopped(instance(FATAL_ATTEMPT + 1), instance(FATAL_ATTEMPT + 2));
  }

  private void oneBuyerGetsTwoUnitsAndTenAttempts() {
    for (int n = 0; n < 11; n++) {
      answers.add(purchase(instance(n), "greedy", n).send());
    }
    assertThat(answers)
        .extracting(Response::status)
        .containsExactly(201, 201, 409, 409, 409, 409, 409, 409, 409, 409, 429);
    assertThat(bodies(409)).containsOnly("you have had your share");
  }

  private static void viewsOutliveAnInstanceThatIsStopped(Server stopped, Server last) {
    assertThat(stopped.get("/").statuses(20)).containsOnly(200);
    stopped.stop();
    assertThat(last.get("/").send().body().strip()).isEqualTo("0 left, 21 views");
  }

  private Response attempt(int n) {
    String buyer = "buyer-" + n;
    if (n == FATAL_ATTEMPT) {
      assertThat(purchase(instance(n), buyer, n).send().status()).isEqualTo(201);
      instance(n).close();
      killed = true;
    } else if (n > LAST_BEFORE_THE_KILL) {
      Await.until("an instance has been killed", () -> killed);
    }
    try {
      return purchase(instance(n), buyer, n).send();
    } catch (UncheckedIOException e) {
      assertThat(instance(n)).as("the instance behind %s", e).isSameAs(instance(FATAL_ATTEMPT));
      return purchase(instance(n + 1 + n % 2), buyer, n).send();
    }
  }

  private Server instance(int attempt) {
    return instances.get(attempt % instances.size());
  }

  private List<String> bodies(int status) {
    return answers.stream().filter(a -> a.status() == status).map(a -> a.body().strip()).toList();
  }

  private static Request purchase(Server instance, String buyer, int id) {
    return instance.request("PUT", "/buyers/" + buyer + "/purchases/" + id);
  }
}
