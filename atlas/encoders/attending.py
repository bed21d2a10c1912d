"""Makes a cross-encoder say where it found its answer, as well as how good the answer is."""

from typing import Any

import torch


class Attending(torch.nn.Module):
    """Gives the logit of one unpadded input, followed by the attention that each token gets.

    The logit is computed from the first token alone, so this is that token's attention in the last layer, averaged over
    the heads.
    """

    def __init__(self, classifier: Any) -> None:
        super().__init__()
        classifier.set_attn_implementation("eager")  # The fused kinds keep their weights to themselves.
        self.classifier = classifier

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        output = self.classifier(input_ids=input_ids, token_type_ids=token_type_ids, output_attentions=True)
        return torch.cat([output.logits[0], output.attentions[-1][0, :, 0].mean(dim=0)])
