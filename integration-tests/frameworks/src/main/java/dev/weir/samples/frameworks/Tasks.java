package dev.weir.samples.frameworks;

import dev.weir.annotation.RateLimit;
import java.util.concurrent.Callable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.WebAsyncTask;

/** Controllers that leave a limited method to another thread. */
@RestController
class Tasks {
  @GetMapping("/tasks/callable")
  Callable<String> callable() {
    return Tasks::byAddress;
  }

  @GetMapping("/tasks/web-async-task")
  WebAsyncTask<String> webAsyncTask() {
    return new WebAsyncTask<>(60_000, Tasks::byAddress);
  }

  @GetMapping("/account/by-callable")
  Callable<String> account() {
    return Tasks::byUser;
  }

  @RateLimit(name = "by-address", value = "2/h")
  static String byAddress() {
    return "done";
  }

  @RateLimit(name = "by-callable", value = "2/h", key = "principal")
  static String byUser() {
    return "done";
  }
}
