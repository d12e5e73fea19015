"""Everything between the stages. `run.learn` composes them; each other module is one step."""
