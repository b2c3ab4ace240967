# "always" sends a screenshot at every turn. "on-request" sends none until the model calls for one.
screenshots: on-request
