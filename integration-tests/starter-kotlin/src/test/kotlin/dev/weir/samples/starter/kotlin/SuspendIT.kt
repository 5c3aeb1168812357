package dev.weir.samples.starter.kotlin

import dev.weir.Weir
import dev.weir.annotation.RateLimit
import dev.weir.testkit.Await
import dev.weir.testkit.http.Request
import java.net.Socket
import java.net.URI
import java.util.concurrent.CompletableFuture
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.beans.factory.annotation.Value
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.boot.test.context.SpringBootTest
import org.springframework.context.annotation.Configuration
import org.springframework.context.annotation.Import
import org.springframework.test.annotation.DirtiesContext
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController

/** The work of a suspend handler in Spring MVC lasts until its coroutine ends. */
@SpringBootTest(
  classes = [SuspendIT.Application::class],
  webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
  properties = [
    "server.address=127.0.0.1",
    "weir.limits.login.rate=2/d",
    "weir.limits.login.count=exception",
    "weir.limits.failures.rate=100/d",
    "weir.limits.failures.count=exception:SecurityException",
  ],
)
@DirtiesContext
class SuspendIT {
  @Value("\${local.server.port}") var port = 0

  @Autowired lateinit var weir: Weir

  @Test
  fun aSuspendedHandlerHoldsItsSlot() {
    val first = CompletableFuture.supplyAsync { get("/slot?wait=true").send() }
    Await.until("the handler has begun") { begun.isCompleted }
    assertThat(get("/slot?wait=false").send().status()).isEqualTo(429)

    resumed.complete(Unit)

    assertThat(first.join().body()).isEqualTo("done")
    assertThat(get("/slot?wait=false").send().status()).isEqualTo(200)
  }

  @Test
  fun whatAHandlerThrowsAfterItHasResumedIsCounted() {
    assertThat(get("/login?right=true").statuses(3)).containsOnly(200)
    assertThat(get("/login?right=false").statuses(3)).containsExactly(500, 500, 429)
  }

  @Test
  fun aFlowHoldsItsSlotUntilItsClientLeavesAndThenStaysCharged() {
    val short = get("/events?count=1")
    Socket("127.0.0.1", port).use {
      it.soTimeout = 60_000
      it.getOutputStream().write("GET /events?count=9999 HTTP/1.1\r\nHost: x\r\n\r\n".toByteArray())
      assertThat(String(it.getInputStream().readNBytes(12))).isEqualTo("HTTP/1.1 200")
      assertThat(short.send().status()).isEqualTo(429)
    }

    Await.until("the slot is free") { short.send().status() == 200 }
    assertThat(weir.limiter("failures").peek("127.0.0.1").remaining()).isEqualTo(99)
  }

  private fun get(path: String) = Request("GET", URI.create("http://127.0.0.1:$port$path"))

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(Handlers::class)
  class Application

  @RestController
  open class Handlers {
    @GetMapping("/slot")
    @RateLimit(algorithm = RateLimit.Algorithm.CONCURRENCY, max = 1)
    open suspend fun slot(@RequestParam("wait") wait: Boolean): String {
      if (wait) {
        begun.complete(Unit)
        resumed.await()
      }
      return "done"
    }

    @GetMapping("/login")
    @RateLimit(name = "login")
    open suspend fun login(@RequestParam("right") right: Boolean): String {
      delay(1)
      check(right) { "wrong password" }
      return "welcome"
    }

    @GetMapping("/events", produces = ["text/event-stream"])
    @RateLimit(algorithm = RateLimit.Algorithm.CONCURRENCY, max = 1)
    @RateLimit(name = "failures")
    open suspend fun events(@RequestParam("count") count: Int): Flow<String> = flow {
      repeat(count) {
        emit("event")
        delay(10)
      }
    }
  }

  private companion object {
    val begun = CompletableDeferred<Unit>()
    val resumed = CompletableDeferred<Unit>()
  }
}
