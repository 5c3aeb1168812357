package dev.weir.samples.frameworks;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The ways in which an exception can leave a controller. */
abstract class Endpoints {
  @GetMapping("/plain")
  String plain(@RequestParam String key) {
    return Work.plain(key);
  }

  @GetMapping("/wrapped")
  String wrapped(@RequestParam String key) {
    return Work.wrapped(key);
  }

  @GetMapping("/callable")
  Callable<String> callable(@RequestParam String key) {
    return () -> Work.plain(key);
  }

  @GetMapping("/future")
  CompletableFuture<String> future(@RequestParam String key) {
    return CompletableFuture.supplyAsync(() -> Work.wrapped(key));
  }
}
