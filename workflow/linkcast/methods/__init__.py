"""Link predictors. `registry` names them all."""
