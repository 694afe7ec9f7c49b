function love.conf(config)
  config.identity = "cartwright-media-probes"
end
