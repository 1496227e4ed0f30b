"""From a model's scores to advice for a writer. Callers turn gradients off."""

FALSE_ALARMS = 1.0  # findings in 100 untouched sentences, unless a model is calibrated for another
