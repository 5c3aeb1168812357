package dev.weir.samples.frameworks;

import static dev.weir.annotation.RateLimit.Algorithm.CONCURRENCY;

import dev.weir.annotation.RateLimit;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Methods that return before their work has ended, which it does when another request says so. */
@RestController
@RequestMapping("/streams")
@SuppressWarnings("FutureReturnValueIgnored") // the response shows what came of it
class Streams {
  private final Map<String, CompletableFuture<String>> work = new ConcurrentHashMap<>();
  private volatile String lastCallback = "";

  @GetMapping("/mono")
  @RateLimit(algorithm = CONCURRENCY, max = 1)
  Mono<String> mono(@RequestParam String id) {
    return Mono.defer(() -> Mono.fromFuture(work(id)));
  }

  @GetMapping("/flux")
  @RateLimit(algorithm = CONCURRENCY, max = 1)
  Flux<String> flux(@RequestParam String id) {
    return Flux.defer(() -> Mono.fromFuture(work(id)));
  }

  @GetMapping("/emitter")
  @RateLimit(algorithm = CONCURRENCY, max = 1)
  SseEmitter emitter(@RequestParam String id) {
    SseEmitter emitter = new SseEmitter();
    emitter.onCompletion(() -> lastCallback = id);
    // Spring calls nothing back for an emitter that is complete before the request's thread leaves.
    RequestContextHolder.currentRequestAttributes()
        .registerDestructionCallback(
            id, () -> work(id).thenRun(emitter::complete), RequestAttributes.SCOPE_REQUEST);
    return emitter;
  }

  @GetMapping("/deferred")
  @RateLimit(algorithm = CONCURRENCY, max = 1)
  DeferredResult<String> deferred(@RequestParam String id) {
    DeferredResult<String> result = new DeferredResult<>();
    work(id).thenAccept(result::setResult);
    return result;
  }

  @GetMapping("/entity")
  @RateLimit(algorithm = CONCURRENCY, max = 1)
  ResponseEntity<StreamingResponseBody> entity(@RequestParam String id) {
    return ResponseEntity.ok(out -> out.write(work(id).join().length()));
  }

  @GetMapping("/callable")
  @RateLimit(algorithm = CONCURRENCY, max = 1)
  Callable<String> callable(@RequestParam String id) {
    return () -> work(id).join();
  }

  @GetMapping("/servlet")
  @RateLimit(algorithm = CONCURRENCY, max = 1)
  void servlet(@RequestParam String id, HttpServletRequest request, HttpServletResponse response) {
    AsyncContext async = request.startAsync(request, response);
    work(id).thenRun(async::complete);
  }

  @GetMapping("/fragile")
  @RateLimit(name = "fragile")
  DeferredResult<String> fragile(@RequestParam boolean fail) {
    DeferredResult<String> result = new DeferredResult<>();
    if (fail) {
      result.setErrorResult(new IllegalStateException("no database"));
    } else {
      result.setResult("done");
    }
    return result;
  }

  @GetMapping("/has-begun")
  boolean hasBegun(@RequestParam String id) {
    return work.containsKey(id);
  }

  @GetMapping("/end")
  boolean end(@RequestParam String id) {
    return work(id).complete("done");
  }

  @GetMapping("/last-callback")
  String lastCallback() {
    return lastCallback;
  }

  private CompletableFuture<String> work(String id) {
    return work.computeIfAbsent(id, absent -> new CompletableFuture<>());
  }
}
