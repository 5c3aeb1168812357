package dev.weir.samples.starter.contract;

import dev.weir.testkit.http.PromptContract;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;

/** Long prompts through the servlet adapter, which the filter and the agent use too. */
@SpringBootTest(
    classes = ContractIT.Application.class,
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {"server.address=127.0.0.1", "weir.config=classpath:" + PromptContract.RULES})
@DirtiesContext
class PromptIT implements PromptContract {
  @Value("${local.server.port}")
  int port;

  @Override
  public String baseUrl() {
    return "http://127.0.0.1:" + port;
  }
}
