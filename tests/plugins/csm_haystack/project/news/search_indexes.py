from haystack import indexes

from news.models import Story


class StoryIndex(indexes.SearchIndex, indexes.Indexable):
    text = indexes.CharField(document=True, use_template=True)
    title = indexes.CharField(model_attr="title")
    section = indexes.CharField(model_attr="section")
    grade = indexes.CharField(model_attr="grade", faceted=True)
    day = indexes.DateField(model_attr="day", faceted=True)

    def get_model(self):
        return Story
