<?xml version="1.0" encoding="UTF-8"?>
<!-- One loopback port, given as -Dhttp.port, so that several instances can run side by side. -->
<Server port="-1">
  <Service name="Catalina">
    <Connector address="127.0.0.1" port="${http.port}"/>
    <Engine name="Catalina" defaultHost="localhost">
      <Host name="localhost" appBase="webapps" autoDeploy="false"/>
    </Engine>
  </Service>
</Server>
